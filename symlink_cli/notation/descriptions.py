"""From a marked span of prose to a clean, complete description."""

from __future__ import annotations

import re

from symlink_cli.document import Paragraph
from symlink_cli.latex.readable import plain_text, split_math
from symlink_cli.notation.phrases import DETERMINERS, FUNCTION_WORDS, PREPOSITIONS, content_words, singular

_LONGEST = 300


def _any_of(words: frozenset[str]) -> str:
    return (
        "(?:" + "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word)))) + r")(?![\w-])"
    )


# These read text in which each formula is masked as a run of `$`.
_WORD = rf"(?!{_any_of(FUNCTION_WORDS)})[\w$][\w$'’-]*+"
_PHRASE_END = rf"(?= ?[,.;:()]| ?\\|~|$| {_any_of(FUNCTION_WORDS)})"
_OBJECT = rf"(?: (?:the|an?|each|all))?(?: {_WORD}){{1,4}}+{_PHRASE_END}"
_COMPLEMENT = re.compile(rf" (?:of|per){_OBJECT}")
_REST_OF_OBJECT = re.compile(_OBJECT)
_REST_OF_NOUN = re.compile(rf"(?: (?!\$|\w+(?:ed|ing)\b){_WORD}){{1,2}}+{_PHRASE_END}")
# The last word of "proportion of income goes to".
_MAY_BE_VERB = re.compile(
    r"(?<! of)(?<! the) \w+(?:[^su\W]s|ed) (?:to|the|an?|in|on|with|as|by|from|at|that)\b"
)
_DANGLING = re.compile(rf"\b{_any_of(PREPOSITIONS | {'the', 'a', 'an'})}$")
_COPULA = re.compile(
    rf"\$,? (?:is|are|be|denotes?|represents?) (?:the|an?) ((?:{_WORD} ){{0,3}}(?:of (?:the |an? )?)?)$"
)
_VERB_OF_MEANING = re.compile(r"\b(?:is|are|be|being|denot\w+|represent\w*|defined|called|stands? for)\b")
_EDGE = re.compile(r"[\w$'’-]")

_LEADING = re.compile(
    r"^(?:[\s,.;:&)\]=–—-]+|\$[^$]*\$ (?=an? |the )"
    rf"|(?:{_any_of(DETERMINERS)}|is|are|be|as|of|and|denotes?|where|let) (?!priori|posteriori))+",
    re.IGNORECASE,
)
_TRAILING = re.compile(rf"(?:[\s,.;:&(\[–—-]| {_any_of(FUNCTION_WORDS | {'Eq', 'Eqs', 'Fig'})})$")
_QUOTES = re.compile(r"(?<!\\)[“”\"]|`(?:(?P<quoted>[^`'$]*)')?")
_ASIDE = re.compile(
    r",? (?:given by|defined (?:as|by|in)|denoted|respectively|(?:as )?shown in)\b|, (?:which|where)\b"
)
_SAYS_HOW_MANY = re.compile(
    r"\b(?:number|count|size|dimension(?:ality)?|length|order|degree|rank|total)\b", re.I
)
_NOT_DESCRIPTIONS = frozenset(
    ["case", "equation", "eq", "figure", "table", "section", "result", "form", "example"]
)


def mask_formulas(paragraph: Paragraph) -> str:
    """The text with each formula as a run of `$`, so that patterns of prose need not know mathematics."""
    parts, at = [], 0
    for formula in paragraph.formulas:
        parts += [paragraph.text[at : formula.start].replace("$", "¤"), "$" * (formula.end - formula.start)]
        at = formula.end
    return "".join(parts) + paragraph.text[at:].replace("$", "¤")


def whole_words(masked: str, start: int, end: int, symbol: range) -> tuple[int, int]:
    """A span widened to whole words and formulas. It loses the formula `symbol` at either edge."""
    while 0 < start < end and _EDGE.match(masked[start]) and _EDGE.match(masked[start - 1]):
        start -= 1
    while start < end < len(masked) and _EDGE.match(masked[end - 1]) and _EDGE.match(masked[end]):
        end += 1
    return symbol.stop if start in symbol else start, symbol.start if end - 1 in symbol else end


def completed(text: str, masked: str, start: int, end: int, symbol: range) -> str:
    """A span's text with the rest of its noun phrase: "radius of the disc" in "radius $r$ of the disc"."""
    if copula := _COPULA.search(masked, max(0, start - 80), start):
        start = copula.start(1)
    if _DANGLING.search(masked, max(start, end - 10), end):
        rest = _REST_OF_OBJECT.match(masked, end)
    else:
        rest = _REST_OF_NOUN.match(masked, end) if copula else None
    if rest and rest.end() - 1 not in symbol:
        end = rest.end()
    if " of " in masked[start:end]:
        return text[start:end]
    resume = symbol.stop if masked[end : symbol.start] in (" ", "~") else end
    complement = _COMPLEMENT.match(masked, resume)
    if not complement or _MAY_BE_VERB.search(masked, resume, complement.end() + 8):
        return text[start:end]
    if resume > end or symbol.start not in range(*complement.span()):
        return text[start:end] + text[resume : complement.end()]
    return text[start:end]


def is_stated(masked: str, start: int, end: int, symbol: range) -> bool:
    """Whether a verb of meaning joins the symbol and its description, in either order."""
    between = masked[symbol.stop : start] if start >= symbol.stop else masked[end : symbol.start]
    return len(between) < 60 and _VERB_OF_MEANING.search(between) is not None


def counts_what_follows(masked: str, start: int, end: int, symbol: range) -> bool:
    """Whether the words read "$N$ particles"."""
    words = masked[start:end].partition(" of ")[0].split()
    return masked[symbol.stop : start] in (" ", "~") and bool(words) and singular(words[-1]) != words[-1]


def clean(latex: str) -> str:
    """Plain text without a leading article, an aside or a loose end; empty if it describes nothing."""
    if len(latex) > _LONGEST:
        return ""
    description = _balanced(_LEADING.sub("", _ASIDE.split(_QUOTES.sub(r"\g<quoted>", plain_text(latex)))[0]))
    while trailing := _TRAILING.search(description):
        description = description[: trailing.start()]
    return description if content_words(description) - _NOT_DESCRIPTIONS else ""


def as_count(description: str) -> str:
    """What "$N$ particles" says of `N`."""
    if _SAYS_HOW_MANY.search(description):
        return description
    if description.startswith("dimensional"):
        return "number of dimensions"
    return f"number of {description}"


def _balanced(description: str) -> str:
    """The text before a parenthesis that has no partner."""
    masked = "".join(
        "$" * (len(text) + 2) if is_math else text.replace("$", "$$")
        for text, is_math in split_math(description)
    )
    openings: list[int] = []
    for bracket in re.finditer(r"[()]", masked):
        if bracket[0] == "(":
            openings.append(bracket.start())
        elif not openings:
            return description[: bracket.start()]
        else:
            openings.pop()
    return description[: openings[0]] if openings else description
