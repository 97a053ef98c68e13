"""From a path, an archive or standard input to a paper's files."""
