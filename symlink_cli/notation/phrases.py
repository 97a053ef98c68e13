"""The words of descriptions: which carry meaning, and when two phrases say the same."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import takewhile

from symlink_cli.latex.readable import split_math


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = _words(
    """the a an some each any every its their our this that these those two three both another all such given
    corresponding respective associated same certain particular so-called aforementioned resulting said
    different"""
)
PREPOSITIONS = _words(
    """of in on at to for from with by between over under per into along across through within without about
    around during after before against among above below via as than onto due"""
)
CLAUSE_WORDS = _words(
    """and or but is are was were be been being has have had can may must will would should could does do not
    which where when while whose who if then so thus hence we it they there also only respectively i.e e.g
    denotes denote denoted represents represent defined called using used becomes satisfies equals yields
    gives depends let"""
)
FUNCTION_WORDS = DETERMINERS | PREPOSITIONS | CLAUSE_WORDS

# Nouns that say what sort of object a symbol is, and no more. Two sorts never are one meaning.
_SORTS = {
    word: sort
    for sort, words in {
        "number": "constant number integer scalar real",
        "vector": "vector",
        "matrix": "matrix tensor",
        "set": "set subset space collection",
        "function": "function map mapping operator",
    }.items()
    for word in words.split()
}
_VAGUE = frozenset(_SORTS) | _words(
    """parameter variable quantity value term symbol notation element object expression coefficient factor
    index point form case result positive negative nonnegative non arbitrary fixed new single other
    following above small large general generic unique known unknown free one additional extra
    required adjustable tunable specified component entry subscript superscript placeholder"""
)
# Nouns too common to make two descriptions one: a learning rate is not a decay rate.
_COMMON = _words("rate ratio total size type model system")
_CONTRASTS = [
    _words(words)
    for words in (
        "forward reverse backward",
        "initial final",
        "minimum maximum",
        "upper lower",
        "smaller larger",
        "shorter longer",
        "inner outer",
        "input output",
        "kinetic potential",
        "horizontal vertical",
        "prior posterior",
        "left right",
        "first second third",
        "primary secondary",
        "electric magnetic",
        "row column",
    )
]
CONTRASTING = frozenset().union(*_CONTRASTS)

_IRREGULAR = {"indices": "index", "matrices": "matrix", "vertices": "vertex", "radii": "radius"} | {
    "axes": "axis",
    "momenta": "momentum",
    "spectra": "spectrum",
    "moduli": "modulus",
}
_NOT_PLURAL = re.compile(r"(?:ss|us|is|ics|series|species|bias|gas|lens|'s|’s)$")
_WORD = re.compile(r"[^\W\d_]{2,}")
_STEM_LENGTH = 6


def singular(noun: str) -> str:
    if noun in _IRREGULAR or _NOT_PLURAL.search(noun):
        return _IRREGULAR.get(noun, noun)
    return re.sub(
        r"(?:(?<=ss)|(?<=x)|(?<=sh)|(?<=ch)|(?<=bias)|(?<=gas))es$|s$", "", re.sub("ies$", "y", noun)
    )


@lru_cache(maxsize=16384)
def content_words(description: str) -> frozenset[str]:
    """The words outside mathematics that carry meaning, in the singular."""
    prose = " ".join(text for text, is_math in split_math(description) if not is_math).lower()
    return frozenset(singular(word) for word in _WORD.findall(prose) if word not in FUNCTION_WORDS) - {"th"}


@lru_cache(maxsize=16384)
def telling_stems(description: str) -> frozenset[str]:
    """The stems that tell this description from others. A generic one, such as "function", has none."""
    words = content_words(description) - _VAGUE
    return frozenset(word[:_STEM_LENGTH] for word in words - _COMMON or words)


def is_generic(description: str) -> bool:
    return not telling_stems(description)


def names_a_sort(description: str) -> bool:
    """Whether it says what sort of object one symbol is: "vector" does, "matrices" and "term" do not."""
    return any(word in _SORTS or word == "point" for word in description.lower().split())


@lru_cache(maxsize=16384)
def has_plural_head(description: str) -> bool:
    head = next(reversed([*takewhile(lambda word: word not in PREPOSITIONS, description.split())]), "")
    return singular(head) != head


def names_a_group(description: str) -> bool:
    """Whether it only counts a symbol among others, as "fitting parameters" does."""
    return description.endswith((" parameters", " variables", " quantities"))


def are_paraphrases(first: str, second: str) -> bool:
    """Whether two specific descriptions of one symbol share half of the shorter's stems and do not clash."""
    stems, others = telling_stems(first), telling_stems(second)
    return 2 * len(stems & others) >= max(1, min(len(stems), len(others))) and not _contrast(first, second)


def are_different_sorts(first: str, second: str) -> bool:
    """Whether one is a vector and the other a constant, say."""
    sorts, others = ({_SORTS[w] for w in content_words(text) if w in _SORTS} for text in (first, second))
    return bool(sorts and others and not sorts & others)


def clash(first: str, second: str) -> bool:
    """Whether two descriptions cannot be of one thing."""
    one_counts = first.startswith("number of") != second.startswith("number of")
    return one_counts or are_different_sorts(first, second) or _contrast(first, second)


def _contrast(first: str, second: str) -> bool:
    words, others = content_words(first) & CONTRASTING, content_words(second) & CONTRASTING
    return bool(words and others) and any(
        group & (words - others) and group & (others - words) for group in _CONTRASTS
    )
