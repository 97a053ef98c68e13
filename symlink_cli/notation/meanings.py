"""Gather definitions into meanings: paraphrases merge, and so do the members of a family."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass

from symlink_cli.latex.symbols import ANY_INDEX, base_letter, family, without_power
from symlink_cli.notation import phrases
from symlink_cli.notation.definitions import Definition
from symlink_cli.notation.mentions import Indices

# Links below this stay in the annotations, but make no entry unless several of them agree.
MIN_CONFIDENCE = 0.6
# A bare noun is often a neighbour's, and a second meaning takes uses from the first, so these need more.
_HIGH_CONFIDENCE = 0.93
# Each definition is compared with this many meanings at most, which keeps the time linear.
_MOST_COMPARED = 60
_MOST_RANKED = 20
_BARE_LETTER = re.compile(r"\w|\\[A-Za-z]+(?:\{\\?\w+\})?")
# What an index letter may also stand for. Hardly anything else is called `i` or `j`.
_I_OR_J = "current|densit|flux|imaginary|inclination"
_QUANTITY = (
    f"{_I_OR_J}|number|time|frequenc|moment|mass|degree|order|multipole|length|constant|refract|spectral"
)


@dataclass(eq=False, slots=True)
class Meaning:
    """Definitions that say the same. The first has the description to show."""

    definitions: list[Definition]
    # Whether it is the first that the symbol is given outside theorems and asides.
    is_first: bool = False

    @property
    def is_local(self) -> bool:
        return all(definition.is_local for definition in self.definitions)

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


def gather_meanings(definitions: Iterable[Definition], indices: Indices) -> list[Meaning]:
    """The meanings that are sure enough. Of those of one symbol, the likeliest comes first."""
    by_key: dict[str, list[Definition]] = defaultdict(list)
    for definition in definitions:
        if definition.listed or not (_is_index(definition, indices.summed) or _is_example(definition)):
            by_key[definition.shape.key].append(definition)
    by_family: dict[str, list[Meaning]] = defaultdict(list)
    for key, same_symbol in by_key.items():
        siblings = by_family[family(key, indices.running)]
        for meaning in _sure_enough(_merge_paraphrases(same_symbol)):
            twin = next((other for other in siblings[:_MOST_COMPARED] if _run_together(other, meaning)), None)
            if twin is None:
                siblings.append(meaning)
            else:
                twin.definitions = _merged(twin, meaning)
    return sorted((meaning for siblings in by_family.values() for meaning in siblings), key=_likelihood)


def speaks_for_family(meaning: Meaning, key: str, indices: Set[str]) -> bool:
    """Whether `Y_i` tells of `Y_k` too. "Ion temperature" `T_i` and "initial time" `t_0` do not."""
    if ANY_INDEX not in family(key, indices):
        return False
    if len(meaning.keys) > 1:
        return True
    index = re.search(r"[{,(](\\?[a-z]+)[-+\d)]*\}[^{]*$", key)
    if index is None:
        return False
    description = meaning.best.description
    is_initial = any(word[0] == index[1] for word in phrases.content_words(description))
    return not is_initial or f"${index[1]}" in description or index[1] in "jnt"


def _is_index(definition: Definition, summed: Set[str]) -> bool:
    """Whether this is only what a sum runs over: "species $k$", but not "wavenumber $k$"."""
    key, description = definition.shape.key, definition.description
    if key not in summed or definition.shape.arguments:
        return False
    if re.search(_I_OR_J if key in "ij" else _QUANTITY, description, re.IGNORECASE):
        return False
    words = phrases.content_words(description)
    return key in "ij" or "index" in words or (len(words) <= 2 and not definition.is_stated)


def _is_example(definition: Definition) -> bool:
    """There is no symbol in "the function $x^2$", as there is in "the variance $s^2$"."""
    key = definition.shape.key
    return without_power(key) != key and phrases.is_generic(definition.description)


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
        if not definition.is_vague:
            by_words[words] = meaning
    for meaning in meanings:
        _put_best_first(meaning.definitions)
    return meanings


def _put_best_first(definitions: list[Definition]) -> None:
    """Among the good descriptions, prefer one that the others bear out, and one that comes early."""
    rank = _merit(definitions[0])[:2]
    good = [found for found in definitions[:_MOST_RANKED] if _merit(found)[:2] == rank]
    if len(good) == 1 or definitions[0].listed:
        return
    earliest = min(found.paragraph or 0 for found in good)

    def score(definition: Definition) -> float:
        words = phrases.content_words(definition.description)
        others = [phrases.content_words(other.description) for other in good if other is not definition]
        borne_out = sum(any(word in other for other in others) for word in words) / max(1, len(words))
        is_earliest = definition.paragraph == earliest
        return -_merit(definition)[2] + 0.25 * borne_out * (len(good) > 2) + 0.2 * is_earliest

    best = max(good, key=score)
    definitions.insert(0, definitions.pop(definitions.index(best)))


def _home(definition: Definition, meanings: list[Meaning]) -> Meaning | None:
    """The meaning that a definition repeats. A generic one joins the nearest that it does not contradict."""
    description = definition.description
    if definition.in_nomenclature:
        return None
    if not definition.is_vague:
        return next((meaning for meaning in meanings if _repeats(meaning.best, definition)), None)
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


def _repeats(known: Definition, new: Definition) -> bool:
    """The authors' list is meant to cover the text, so one word in common with a row is enough."""
    shared = phrases.content_words(known.description) & phrases.content_words(new.description)
    if known.listed and not new.listed and shared:
        return True
    return phrases.are_paraphrases(known.description, new.description)


def _merit(definition: Definition) -> tuple[bool, bool, float]:
    """Lower is better: the authors' row, then a specific description, then a sure, full and stated one."""
    n_words = len(phrases.content_words(definition.description))
    is_specific = not definition.is_vague and definition.confidence >= MIN_CONFIDENCE
    fullness = 0.08 * min(n_words, 4) - 0.05 * max(0, n_words - 8)
    return (
        not definition.listed,
        not is_specific,
        -(definition.confidence + fullness + 0.2 * definition.is_stated),
    )


def _merged(first: Meaning, second: Meaning) -> list[Definition]:
    """A family is shown by its general member: `Y_i`, not `Y_1`."""
    if _is_numbered(first.best.shape.key) and _is_numbered(second.best.shape.key):
        pair = sorted((first, second), key=lambda meaning: (not meaning.best.listed, meaning.best.shape.key))
    else:
        pair = sorted(
            (first, second),
            key=lambda meaning: (
                not meaning.best.listed,
                _is_numbered(meaning.best.shape.key),
                _merit(meaning.best),
            ),
        )
    return pair[0].definitions + pair[1].definitions


def _is_numbered(key: str) -> bool:
    return re.search(r"[_^]\{(?:.*[,(])?(?:\d+[,})]|[A-Z])", key) is not None


def _likelihood(meaning: Meaning) -> tuple[bool, bool, bool, float]:
    """Lower is likelier. The authors' rows keep their order."""
    best = meaning.best
    if best.listed:
        return False, False, False, 0
    letter = base_letter(best.shape.key).lower()
    signs = (
        best.is_stated,
        meaning.is_first,
        not phrases.has_plural_head(best.description),
        any(word[0] == letter for word in phrases.content_words(best.description)),
    )
    n_paragraphs = len({definition.paragraph for definition in meaning.definitions})
    weight = 0.1 * sum(signs) + 0.15 * (" " in best.description) + 0.05 * min(n_paragraphs, 4)
    return True, best.is_vague, meaning.is_local, -meaning.confidence - weight


def _sure_enough(meanings: list[Meaning]) -> list[Meaning]:
    sure = [meaning for meaning in meanings if _tells(meaning)]
    if lasting := [meaning for meaning in sure if not meaning.is_local]:
        min(lasting, key=lambda m: min(found.paragraph or 0 for found in m.definitions)).is_first = True
    kept: list[Meaning] = []
    for meaning in sorted(sure, key=_likelihood):
        if not kept or meaning.best.listed or _is_rival(meaning, kept[:_MOST_COMPARED]):
            kept.append(meaning)
    return kept


def _tells(meaning: Meaning) -> bool:
    """A passing "the parameters $d$ and $e$" tells a reader nothing."""
    best = meaning.best
    if best.listed:
        return True
    if phrases.is_generic(best.description) and not (
        best.is_stated or phrases.names_a_sort(best.description)
    ):
        return False
    is_thin = sum((best.is_vague, not best.is_stated, " " not in best.description)) >= 2
    return meaning.confidence >= (_HIGH_CONFIDENCE if is_thin else MIN_CONFIDENCE)


def _is_rival(meaning: Meaning, others: list[Meaning]) -> bool:
    """Whether this is a further meaning, and not other words for one that the symbol has."""
    if meaning.confidence < _HIGH_CONFIDENCE or phrases.names_a_group(meaning.best.description):
        return False
    return all(_differ(meaning, other) for other in others)


def _differ(first: Meaning, second: Meaning) -> bool:
    """Authors reuse a bare letter in another section, theorem or formula. Otherwise they say so."""
    one, other = first.best, second.best
    if (one.is_stated and (other.is_stated or other.listed)) or phrases.clash(
        one.description, other.description
    ):
        return True
    if one.shape.arguments and other.shape.arguments and one.shape.arguments != other.shape.arguments:
        return True
    sections, others = ({found.division for found in meaning.definitions} for meaning in (first, second))
    is_elsewhere = one.is_formal or first.is_local or second.is_local or not sections & others
    return is_elsewhere and _BARE_LETTER.fullmatch(one.shape.key) is not None


def _run_together(first: Meaning, second: Meaning) -> bool:
    """Whether two members of a family are described alike. Numbered ones must agree to the word."""
    one, other = first.best, second.best
    if one.shape.key == other.shape.key or (one.listed and other.listed):
        return False
    words, others = phrases.content_words(one.description), phrases.content_words(other.description)
    if _is_numbered(one.shape.key) or _is_numbered(other.shape.key):
        return words == others
    return words <= others or others <= words or one.is_passing or other.is_passing
