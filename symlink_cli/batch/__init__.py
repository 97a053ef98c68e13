"""Many papers: find them, run them in capped processes, and keep one record of each."""
