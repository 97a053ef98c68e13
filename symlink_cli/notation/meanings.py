"""Gather definitions into meanings: paraphrases merge, and so do the members of a family."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass

from symlink_cli.latex.symbols import ANY_INDEX, family
from symlink_cli.notation import phrases
from symlink_cli.notation.definitions import Definition

# Links below this stay in the annotations, but make no entry unless several of them agree.
MIN_CONFIDENCE = 0.4
# A second meaning of a symbol takes uses from the first, so it needs more.
MIN_RIVAL_CONFIDENCE = 0.6
# Each definition is compared with this many meanings at most, which keeps the time linear.
_MOST_COMPARED = 60


@dataclass(eq=False, slots=True)
class Meaning:
    """Definitions that say the same. The first has the description to show."""

    definitions: list[Definition]

    @property
    def best(self) -> Definition:
        return self.definitions[0]

    @property
    def keys(self) -> list[str]:
        return list(dict.fromkeys(definition.shape.key for definition in self.definitions))

    @property
    def confidence(self) -> float:
        """The surest link, raised by those in other paragraphs. They err together, so each counts half."""
        by_paragraph: dict[int | None, float] = defaultdict(float)
        for definition in self.definitions:
            by_paragraph[definition.paragraph] = max(
                by_paragraph[definition.paragraph], definition.confidence
            )
        surest, *others = sorted(by_paragraph.values(), reverse=True)
        return 1 - (1 - surest) * math.prod(1 - other / 2 for other in others[:3])


def gather_meanings(definitions: Iterable[Definition], indices: Set[str]) -> list[Meaning]:
    """The meanings that are sure enough. Of those of one symbol, the likeliest comes first."""
    by_key: dict[str, list[Definition]] = defaultdict(list)
    for definition in definitions:
        if definition.listed or not _is_index(definition, indices):
            by_key[definition.shape.key].append(definition)
    by_family: dict[str, list[Meaning]] = defaultdict(list)
    for key, same_symbol in by_key.items():
        siblings = by_family[family(key, indices)]
        for meaning in _sure_enough(_merge_paraphrases(same_symbol)):
            twin = next((other for other in siblings[:_MOST_COMPARED] if _run_together(other, meaning)), None)
            if twin is None:
                siblings.append(meaning)
            else:
                twin.definitions = sorted(twin.definitions + meaning.definitions, key=_merit_in_family)
    return sorted((meaning for siblings in by_family.values() for meaning in siblings), key=_likelihood)


def speaks_for_family(meaning: Meaning, key: str, indices: Set[str]) -> bool:
    """Whether `Y_i` tells of `Y_k` too. "Ion temperature" `T_i` and "initial time" `t_0` do not."""
    if ANY_INDEX not in family(key, indices):
        return False
    if len(meaning.keys) > 1:
        return True
    index = re.search(r"[{,(](\\?[A-Za-z]+)[-+\d)]*\}[^{]*$", key)
    if index is None:
        return False
    description = meaning.best.description
    is_initial = any(word[0] == index[1] for word in phrases.content_words(description))
    return not is_initial or f"${index[1]}" in description or index[1] in "jnt"


def _is_index(definition: Definition, indices: Set[str]) -> bool:
    """Whether this is only what a sum runs over: "species $k$", "$i$ is an index"."""
    if definition.shape.key not in indices or definition.shape.arguments:
        return False
    words = phrases.content_words(definition.description)
    if "index" in words:
        return not words & {"refractive", "refraction", "spectral", "adiabatic", "polytropic"}
    return definition.shape.key in "ij" and len(words) == 1


def _merge_paraphrases(definitions: list[Definition]) -> list[Meaning]:
    meanings: list[Meaning] = []
    by_place: dict[tuple[int | None, int], Meaning] = {}
    by_words: dict[frozenset[str], Meaning] = {}
    for definition in sorted(definitions, key=_merit):
        place = definition.paragraph, definition.shape.start
        words = phrases.content_words(definition.description)
        meaning = by_words.get(words) or (None if definition.paragraph is None else by_place.get(place))
        meaning = meaning or _home(definition, meanings[:_MOST_COMPARED])
        if meaning is None:
            meanings.append(meaning := Meaning([]))
        meaning.definitions.append(definition)
        by_place[place] = meaning
        if not phrases.is_generic(definition.description):
            by_words[words] = meaning
    return meanings


def _home(definition: Definition, meanings: list[Meaning]) -> Meaning | None:
    """The meaning that a definition repeats. A generic one joins the nearest that it does not contradict."""
    description = definition.description
    if definition.listed:
        return None
    if not phrases.is_generic(description):
        return next((m for m in meanings if phrases.are_paraphrases(m.best.description, description)), None)
    fitting = [m for m in meanings if not phrases.are_different_sorts(m.best.description, description)]
    words = phrases.content_words(description)
    return min(
        fitting,
        key=lambda meaning: (
            meaning.confidence < MIN_CONFIDENCE if len(meaning.definitions) < 5 else False,
            not words & phrases.content_words(meaning.best.description),
            abs((meaning.best.paragraph or 0) - (definition.paragraph or 0)),
        ),
        default=None,
    )


def _merit(definition: Definition) -> tuple[bool, bool, float]:
    """Lower is better: the authors' row, then a specific description, then a sure and full one."""
    n_words = len(phrases.content_words(definition.description))
    is_specific = not phrases.is_generic(definition.description) and definition.confidence >= MIN_CONFIDENCE
    fullness = 0.08 * min(n_words, 4) - 0.05 * max(0, n_words - 8)
    return not definition.listed, not is_specific, -round(definition.confidence + fullness, 1)


def _merit_in_family(definition: Definition) -> tuple[bool, bool, tuple[bool, bool, float]]:
    return not definition.listed, _is_numbered(definition.shape.key), _merit(definition)


def _is_numbered(key: str) -> bool:
    return re.search(r"[{,(]\d+[,})]", key) is not None


def _likelihood(meaning: Meaning) -> tuple[bool, bool, float]:
    return not meaning.best.listed, phrases.is_generic(meaning.best.description), -meaning.confidence


def _sure_enough(meanings: list[Meaning]) -> list[Meaning]:
    sure = sorted((meaning for meaning in meanings if meaning.confidence >= MIN_CONFIDENCE), key=_likelihood)
    return sure[:1] + [meaning for meaning in sure[1:] if meaning.confidence >= MIN_RIVAL_CONFIDENCE]


def _run_together(first: Meaning, second: Meaning) -> bool:
    """Whether two members of a family are described alike. Numbered ones must agree to the word."""
    one, other = first.best, second.best
    if one.shape.key == other.shape.key or (one.listed and other.listed):
        return False
    words, others = phrases.content_words(one.description), phrases.content_words(other.description)
    if _is_numbered(one.shape.key) or _is_numbered(other.shape.key):
        return words == others
    return words <= others or others <= words
