"""Symbols that no paper needs to explain."""

from __future__ import annotations

import re

_CONVENTIONAL = re.compile(
    r"""(?:\\pi|e|i|j|\\imath|\\hbar|\\aleph|\\mathcal\{O\}|O|o|\\Delta|\\delta|\\math(?:sf|it)\{[eij]\}
        |\\vec\{r\}|\\Delta_\{\d+\}|\\ell_\{(?:\d|p|\\infty)\})
    | (?:\\mathbb\{[A-Z1]\} | \\mathcal\{[NU]\} | \\mathbf\{I\} | \\aleph | [LC]\^\{(?:\d|p|\\infty)\}) .*
    | \\delta_\{(?:[a-z],?[a-zA-Z].*|\\[a-z]+\\[a-z]+|\\\{.*)\}
    | \\chi\^\{2\} | J_\{\d\} | [MRLZ]_\{\\(?:odot|oplus)\}""",
    re.VERBOSE,
)


def is_conventional(symbol: str) -> bool:
    """Whether a canonical symbol is one such as `\\pi`, `e` or `\\mathbb{R}^{n}`."""
    return _CONVENTIONAL.fullmatch(symbol) is not None
