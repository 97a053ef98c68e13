"""Expand a paper's macros, conditionals and includes into one text that knows its sources."""
