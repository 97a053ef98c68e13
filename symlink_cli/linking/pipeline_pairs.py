"""The pairs of entities that the published pipeline classifies, each marked in a copy of its text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from symlink_cli.document import ORDERED, RELATION_LABELS, SYMBOL, Entity, Paragraph
from symlink_cli.latex.symbols import canonical
from symlink_cli.linking.pipeline_text import Reading, whole_window
from symlink_cli.runtime.backends import Inputs
from symlink_cli.runtime.vocabulary import Vocabulary
from symlink_cli.runtime.windows import N_FLAGS, Window

LABELS = (None, *RELATION_LABELS)
# A marker is a bracket with a learned vector, so that the encoder's vocabulary need not grow.
MARKERS = {"<S>": "[", "</S>": "]", "<P>": "[", "</P>": "]", "<GAP>": "."}

# The opening and closing pieces, four markers and a gap.
_FRAME_PIECES = 7
# A cap, so that a table of thousands of symbols takes time in proportion to its length.
_MAX_PARTNERS = 64


@dataclass(frozen=True, kw_only=True)
class PairSettings:
    """The paper pairs all entities that fit one window and reads the whole window. To do less:

    `context` reads only that many pieces on each side of each entity. `max_distance` is the most pieces
    between the two. With `repeats_only`, entities of one type are paired only where one is the next
    mention with the other's text, however far off.
    """

    reading: Reading = "plain"
    max_pieces: int = 512
    context: int | None = None
    max_distance: int | None = None
    repeats_only: bool = False


class Place(NamedTuple):
    """An entity and its first and last piece."""

    first: int
    last: int
    entity: Entity

    @property
    def width(self) -> int:
        return self.last - self.first + 1


class Pair(NamedTuple):
    """Two entities in the order of the text. `window` is their whole paragraph."""

    window: Window
    left: Place
    right: Place


def entity_pairs(paragraph: Paragraph, vocabulary: Vocabulary, settings: PairSettings) -> list[Pair]:
    """As in the authors' code, `ORDERED` entities and pairs that overlap are left out."""
    entities = [entity for entity in paragraph.entities if entity.label != ORDERED]
    window = whole_window(paragraph, vocabulary, settings.reading) if len(entities) > 1 else None
    if window is None:
        return []
    covered = (
        Place(*cover, entity) for entity in entities if (cover := window.cover(entity.start, entity.end))
    )
    places = sorted(covered, key=lambda place: place[:2])
    pairs = [*_near(places, settings), *(_repeats(places, paragraph.text) if settings.repeats_only else ())]
    room = settings.max_pieces - _FRAME_PIECES
    return [
        Pair(window, left, right)
        for left, right in pairs
        if left.last < right.first and left.width + right.width <= room
    ]


def _near(places: Sequence[Place], settings: PairSettings) -> Iterator[tuple[Place, Place]]:
    reach = settings.max_pieces if settings.max_distance is None else settings.max_distance
    for at, left in enumerate(places, start=1):
        for right in places[at : at + _MAX_PARTNERS]:
            fits = right.last - left.first < settings.max_pieces - _FRAME_PIECES
            wanted = not settings.repeats_only or left.entity.label != right.entity.label
            if fits and wanted and right.first - left.last - 1 <= reach:
                yield left, right


def _repeats(places: Sequence[Place], text: str) -> Iterator[tuple[Place, Place]]:
    latest: dict[tuple[str, str], Place] = {}
    for place in places:
        words, label = text[place.entity.start : place.entity.end], place.entity.label
        key = label, canonical(words) if label == SYMBOL else " ".join(words.lower().split())
        if key in latest:
            yield latest[key], place
        latest[key] = place


def read_ranges(pair: Pair, settings: PairSettings) -> tuple[range, range, range, range]:
    """The pieces that are read before, after, before and after the two entities.

    What lies between them is read first, and the room that is left goes to both sides alike.
    """
    window, left, right = pair
    room = settings.max_pieces - _FRAME_PIECES - left.width - right.width
    context = room if settings.context is None else settings.context
    between = min(right.first - left.last - 1, 2 * context, room)
    room -= between
    before, after = min(left.first - 1, context), min(len(window) - 2 - right.last, context)
    before = min(before, max(room // 2, room - after))
    after = min(after, room - before)
    return (
        range(left.first - before, left.first),
        range(left.last + 1, left.last + 1 + between // 2),
        range(right.first - (between - between // 2), right.first),
        range(right.last + 1, right.last + 1 + after),
    )


def mark(pair: Pair, vocabulary: Vocabulary, settings: PairSettings) -> Inputs:
    """The network's inputs. `pooling` (pieces, 2) holds the weights of each entity's mean."""
    window, left, right = pair
    before, after_left, before_right, after = read_ranges(pair, settings)
    gap = ["<GAP>"] if after_left.stop < before_right.start else []
    opening = [0, *before, *_marked(left), *after_left, *gap, *before_right]
    layout = [*opening, *_marked(right), *after, len(window) - 1]

    ids, flags = np.zeros((2, len(layout)), dtype=np.int64)
    for at, part in enumerate(layout):
        if isinstance(part, str):
            ids[at], flags[at] = vocabulary.pieces(MARKERS[part])[0], 1 << N_FLAGS + list(MARKERS).index(part)
        else:
            ids[at], flags[at] = window.ids[part], window.flags[part]
    pooling = np.zeros((len(layout), 2), dtype=np.float32)
    for side, (place, first) in enumerate([(left, len(before) + 2), (right, len(opening) + 1)]):
        pooling[first : first + place.width, side] = 1 / place.width
    features = (flags[:, None] >> np.arange(N_FLAGS + len(MARKERS))) & 1
    return {"ids": ids, "features": features.astype(np.float32), "pooling": pooling}


def _marked(place: Place) -> list[int | str]:
    kind = "S" if place.entity.label == SYMBOL else "P"
    return [f"<{kind}>", *range(place.first, place.last + 1), f"</{kind}>"]
