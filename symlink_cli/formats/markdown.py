"""Text and mathematics as Markdown that GitHub renders as meant, inside a table too."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from symlink_cli.formats.tables import printable
from symlink_cli.latex.readable import split_math

_MARKUP = re.compile(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])")
_BAR = re.compile(r"\\?\||\\.")
_BARS = {"|": r"\vert ", r"\|": r"\Vert "}
# GitHub reads Markdown inside `$...$` first, but not inside $`...`$, which fewer other tools know.
_NEEDS_BACKTICKS = re.compile(r"[*\[\]<>~&$]|\\(?![a-zA-Z])|(?<![a-zA-Z0-9])_")


def escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def math(latex: str, *, crowded: bool = False) -> str:
    """A formula, which is `crowded` when it touches the text around it, as in `$i$th`."""
    body = _BAR.sub(lambda match: _BARS.get(match[0], match[0]), printable(latex)).replace("`", "‘").strip()
    if not body:
        return ""
    return f"$`{body}`$" if crowded or _NEEDS_BACKTICKS.search(body) else f"${body}$"


def mixed(description: str) -> str:
    """Text whose mathematics stands between `$` signs."""
    parts = split_math(description)
    texts = [" ", *(text for text, _ in parts), " "]
    return "".join(
        math(text, crowded=not texts[index].endswith(" ") or texts[index + 2][:1].isalnum())
        if is_math
        else escape(text)
        for index, (text, is_math) in enumerate(parts)
    )


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of cells that are Markdown already."""
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))
