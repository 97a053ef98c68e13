"""From a marked span of prose to a clean, complete description."""

from __future__ import annotations

import re

from symlink_cli.document import Paragraph
from symlink_cli.latex.readable import plain_text, split_math
from symlink_cli.notation.phrases import (
    CONTRASTING,
    DETERMINERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    content_words,
    has_plural_head,
)

_LONGEST = 300


def _any_of(words: frozenset[str]) -> str:
    return (
        "(?:" + "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word)))) + r")(?![\w-])"
    )


# These read text in which each formula is masked as a run of `$`.
_WORD = rf"(?!{_any_of(FUNCTION_WORDS)})[\w$][\w$'’-]*+"
_PHRASE_END = rf"(?= ?[,.;:()]| ?\\|~|$| {_any_of(FUNCTION_WORDS)})"
_OBJECT = rf"(?: (?:the same|the|an?|each|all))?(?: {_WORD}){{1,4}}+{_PHRASE_END}"
_COMPLEMENT = re.compile(rf" (?:of|per){_OBJECT}")
_REST_OF_OBJECT = re.compile(_OBJECT)
_REST_OF_NOUN = re.compile(rf"(?: (?!\$|\w+(?:ed|ing)\b){_WORD}){{1,2}}+{_PHRASE_END}")
# The last word of "proportion of income goes to".
_MAY_BE_VERB = re.compile(
    r"(?<! of)(?<! the) \w+(?:[^su\W]s|ed) (?:to|the|an?|in|on|with|as|by|from|at|that)\b"
)
_DANGLING = re.compile(rf"\b{_any_of(PREPOSITIONS | {'the', 'a', 'an'})}$")
_COPULA = re.compile(
    r"\$,? (?:(is|denotes|represents)|are|be|denote|represent) (?:the|an?) "
    rf"(?P<words>(?(1)(?:[a-z]+ and )?)(?:{_WORD} ){{0,3}}(?:of (?:the |an? )?)?)$"
)
_WORD_BEFORE = re.compile(r"(?P<article>\b(?:[Tt]he|[Aa]n?) )?(?<![\w\\$-])(?P<word>[A-Za-z][\w-]+) $")
_BARE_COPULA = re.compile(r"\$ (?:is|are|be) (?:\w+ly )?$")
_CONCLUSION = re.compile(
    r"\b(?:then|so|hence|thus|therefore|since|because|(?<!suppose )(?<!assume )that),?"
    r" \$+ is (?:also )?an? $",
    re.IGNORECASE,
)
_NEIGHBOUR = re.compile(r"[ ~]\$+(?:,| and) ")
_ADJECTIVE = re.compile(r"(?:[^e]ed|inite|[^tc]ive|[ia]ble|ous|dic)$")
_VERB_OF_MEANING = re.compile(r"\b(?:is|are|be|being|denot\w+|represent\w*|defined|called|stands? for)\b")
_EDGE = re.compile(r"[\w$'’-]")

_LEADING = re.compile(
    r"^(?:[\s,.;:&)\]=–—-]+|\$[^$]*\$ (?=an? |the )"
    rf"|(?:{_any_of(DETERMINERS)}|is|are|be|as|of|and|denotes?|where|let) (?!priori|posteriori))+",
    re.IGNORECASE,
)
_TRAILING = re.compile(rf"(?:[\s,.;:&(\[–—-]| {_any_of(FUNCTION_WORDS | {'Eq', 'Eqs', 'Fig'})})$")
_QUOTES = re.compile(r"(?<!\\)[“”\"]|`(?:(?P<quoted>[^`'$]*)')?")
_CUT_REFERENCE = re.compile(r"\\[A-Za-z]*(?:ref|cite)[A-Za-z]*\{[^}]*$")
_ASIDE = re.compile(
    r",? (?:given by|defined (?:as|by|in)|denoted|respectively|(?:as )?shown in|as usual|of the form)\b"
    r"|, (?:which|where)\b|(?<=\.\$) (?=[A-Z])"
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


def read_description(text: str, masked: str, start: int, end: int, symbol: range) -> str:
    """The whole, clean description that a model's span points to; empty if it is not the symbol's meaning.

    "$f$ is bounded" gives only a property, and "radius $r = 4$ and $S = 1$" says nothing of `S`.
    """
    description = clean(_completed(text, masked, start, end, symbol))
    is_alone = " " not in description or _BARE_COPULA.search(masked, max(0, start - 20), start)
    is_property = is_alone and _ADJECTIVE.search(description)
    is_spent = _NEIGHBOUR.fullmatch(masked, end, symbol.start) and not has_plural_head(description)
    return "" if is_property or is_spent else description


def _completed(text: str, masked: str, start: int, end: int, symbol: range) -> str:
    """A span's text with the rest of its noun phrase: "radius of the disc" in "radius $r$ of the disc"."""
    copula = _COPULA.search(masked, max(0, start - 80), start) if symbol.start < start else None
    start = copula.start("words") if copula else _modifier_start(masked, start)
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


def _modifier_start(masked: str, start: int) -> int:
    """A word between an article and a noun belongs to the noun, and so does "larger" anywhere."""
    before = _WORD_BEFORE.search(masked, max(0, start - 30), start)
    if before is None or before["word"].lower() in FUNCTION_WORDS:
        return start
    is_modifier = before["article"] and not before["word"].endswith(("s", "ing"))
    return before.start("word") if is_modifier or before["word"] in CONTRASTING else start


def is_stated(masked: str, start: int, end: int, symbol: range) -> bool:
    """Whether a verb of meaning joins the symbol and its description, in either order."""
    between = masked[symbol.stop : start] if start >= symbol.stop else masked[end : symbol.start]
    return len(between) < 60 and _VERB_OF_MEANING.search(between) is not None


def is_concluded(masked: str, start: int) -> bool:
    """Whether the words at `start` are a finding about a known symbol: "hence $f$ is a contraction"."""
    return _CONCLUSION.search(masked, max(0, start - 80), start) is not None


def is_counted(masked: str, start: int, end: int, symbol: range) -> bool:
    """Whether the words read "$N$ particles" or "number of particles $N$"."""
    is_beside = masked[symbol.stop : start] in (" ", "~") or masked.endswith("number of ", 0, start)
    return is_beside and has_plural_head(masked[start:end])


def clean(latex: str) -> str:
    """Plain text without a leading article, an aside or a loose end; empty if it describes nothing."""
    if len(latex) > _LONGEST:
        return ""
    text = _QUOTES.sub(r"\g<quoted>", plain_text(_CUT_REFERENCE.sub("", latex)))
    description = _balanced(_LEADING.sub("", _ASIDE.split(text)[0]))
    while trailing := _TRAILING.search(description):
        description = description[: trailing.start()]
    return description if content_words(description) - _NOT_DESCRIPTIONS else ""


def as_count(description: str) -> str:
    """What "$N$ particles" says of `N`. The name "$N$-body" says nothing."""
    if _SAYS_HOW_MANY.search(description):
        return description
    if description.startswith("dimensional"):
        return "number of dimensions"
    return f"number of {description}" if has_plural_head(description) else ""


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
