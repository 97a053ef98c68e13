"""A file per format, with reading beside writing."""
