"""From a path, an archive or standard input to a paper's files."""

from symlink_cli.sources.reading import read_paper, read_paper_bytes
from symlink_cli.sources.text import NoSourceError

__all__ = ["NoSourceError", "read_paper", "read_paper_bytes"]
