"""Self-contained pages: a glossary to search, and a paper to read beside its glossary."""

from symlink_cli.formats.html.pages import glossary_page, paper_page
from symlink_cli.formats.html.prose import Mark

__all__ = ["Mark", "glossary_page", "paper_page"]
