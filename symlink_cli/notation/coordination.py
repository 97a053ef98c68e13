"""Share out a description among several symbols: "$a$ and $b$ are the inner and outer radii"."""

from __future__ import annotations

import re
from bisect import bisect_left

from symlink_cli.notation.phrases import CLAUSE_WORDS, CONTRASTING, DETERMINERS, PREPOSITIONS, singular

# These read text in which each formula is masked as a run of `$`.
_AND = r"(?:,? and |, )"
_SYMBOLS = re.compile(rf"\$++(?:{_AND}\$++)*+")
_AFTER = re.compile(
    r"(?:,? (?:respectively,? )?(?:are|as|denote|represent|be|being|denoting|stand for|refer to"
    r"|correspond to)|,?(?= the ))"
    r"(?:,? respectively,?)? (?P<phrases>[^.;:()]+?)"
    r"(?=,? \(?respectively|,? (?:where|which|while|with|given|defined)\b"
    r"|,? and \$+(?:, \$+)* (?:is|are|the)\b|, \$+(?:,| is| are| and| the)|,? ?[.;:(]|,?$)"
)
_BEFORE = re.compile(r"(?P<phrases>(?:[\w-]+, )*[\w-]+,? and [\w-]+(?: [\w-]+){0,3}?)(?:,| are)? \(?$")
_ADJECTIVE = re.compile(r"(?:al|ic|ive|ar|ed|ary|-)$")
_REACH = 300


def own_phrase(text: str, masked: str, symbols: list[int], symbol: int, marked: range) -> str | None:
    """The phrase that belongs to one symbol of a list, if the span `marked` lies among such phrases.

    `symbols` are the starts of the paragraph's described symbols, and `symbol` is one of them.
    """
    start = max(0, symbol - _REACH)
    listing = next((m for m in _SYMBOLS.finditer(masked, start, symbol + _REACH) if m.end() > symbol), None)
    if listing is None or listing.start() > symbol:
        return None
    members = _members(masked, listing, symbols)
    if len(members) < 2:
        return None
    found = (
        _AFTER.match(masked, listing.end(), listing.end() + _REACH),
        _BEFORE.search(masked, max(0, listing.start() - 80), listing.start()),
    )
    for match in found:
        if match and match.start("phrases") < marked.stop and marked.start < match.end("phrases"):
            index = sum(member <= symbol for member in members) - 1
            if phrases := share_out(text, masked, match.span("phrases"), len(members)):
                return phrases[index]
    return None


def share_out(text: str, masked: str, span: tuple[int, int], n_symbols: int) -> list[str]:
    """A whole phrase for each of some symbols; none unless the span has just so many conjuncts."""
    phrases = _conjuncts(text, masked, *span)
    if len(phrases) != n_symbols or any(CLAUSE_WORDS.intersection(phrase) for phrase in phrases):
        return []
    return [" ".join(_complete(phrases, index)) for index in range(n_symbols)]


def _members(masked: str, listing: re.Match[str], symbols: list[int]) -> list[int]:
    """Where each symbol of the list starts. One formula may hold several."""
    members: list[int] = []
    for formula in re.finditer(r"\$+", masked[listing.start() : listing.end()]):
        start, end = listing.start() + formula.start(), listing.start() + formula.end()
        members += [start, *symbols[bisect_left(symbols, start) + 1 : bisect_left(symbols, end)]]
    return members


def _conjuncts(text: str, masked: str, start: int, end: int) -> list[list[str]]:
    cuts = [
        start,
        *(edge for cut in re.compile(_AND).finditer(masked, start, end) for edge in cut.span()),
        end,
    ]
    word = re.compile(r"\S+")
    phrases = [
        [text[match.start() : match.end()] for match in word.finditer(masked, left, right)]
        for left, right in zip(cuts[::2], cuts[1::2], strict=True)
    ]
    return phrases if all(phrases) else []


def _complete(phrases: list[list[str]], index: int) -> list[str]:
    """One conjunct with the words that all of them share."""
    bare = [phrase[1:] if len(phrase) > 1 and phrase[0] in DETERMINERS else phrase for phrase in phrases]
    (first, first_tail), (last, last_tail) = _split(bare[0]), _split(bare[-1])
    own, own_tail = _split(bare[index])
    if not (first and last and own):
        return bare[index]
    if first_tail and not last_tail:
        lead = first_tail[: 2 if first_tail[1:2] == ["the"] else 1]
        # "fitness of the mutated and original individual"
        shared = last[1:] if _is_modifier(first_tail[-1]) and bare[-1] is phrases[-1] else []
        if shared or _is_plural(first):
            # "masses of the star and the planet"
            own_object = first_tail if index == 0 else lead + bare[index]
            return _singular(first) + own_object + (shared if index < len(bare) - 1 else [])
    has_article = bare[-1] is not phrases[-1]
    shares_head = (_is_plural(last) and not _is_plural(first) and not has_article) or _is_modifier(first[-1])
    if shares_head and not first_tail and len(last) > len(first):
        # "forward and reverse rate coefficients"
        own = _singular(last if index == len(bare) - 1 else own + last[len(first) :])
    return own + (own_tail or ([] if first_tail else last_tail))


def _split(words: list[str]) -> tuple[list[str], list[str]]:
    """A noun phrase up to its head, and the rest."""
    at = next((at for at, word in enumerate(words) if word in PREPOSITIONS), len(words))
    return words[:at], words[at:]


def _is_modifier(word: str) -> bool:
    return word in CONTRASTING or _ADJECTIVE.search(word) is not None


def _is_plural(words: list[str]) -> bool:
    return singular(words[-1]) != words[-1]


def _singular(words: list[str]) -> list[str]:
    return [*words[:-1], singular(words[-1])]
