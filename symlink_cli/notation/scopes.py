"""Which meaning a symbol has at a place in the paper."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence, Set
from functools import cache
from typing import NamedTuple

from symlink_cli.document import Document, Paragraph
from symlink_cli.latex.formula import Node
from symlink_cli.latex.symbols import family, without_exponent, without_indices, without_power, write_row
from symlink_cli.notation.definitions import is_local
from symlink_cli.notation.meanings import Meaning, speaks_for_family

# How many paragraphs away a theorem's symbol is still the best guess, for want of another.
_LOCAL_REACH = 100


class _Site(NamedTuple):
    """A definition holds from the start of its sentence, which takes in the display before a "where"."""

    paragraph: int
    start: int
    meaning: Meaning


class _Scope:
    """The meanings of one symbol or one family, likeliest first, and where each is defined."""

    def __init__(self, meanings: Sequence[Meaning], paragraphs: Sequence[Paragraph]) -> None:
        self.meanings = meanings
        self.paragraphs = paragraphs
        sites = [
            _Site(definition.paragraph, definition.sentence[0], meaning)
            for meaning in reversed(meanings)
            for definition in meaning.definitions
            if definition.paragraph is not None
        ]
        self.sites = sorted(sites, key=_position)
        self.lasting = [site for site in self.sites if not is_local(paragraphs[site.paragraph])]
        # Whether it is described anywhere outside a theorem or a proof.
        self.is_global = (
            meanings[0].best.listed
            or bool(self.lasting)
            or not all(paragraphs[site.paragraph].block for site in sites)
        )
        by_arguments: dict[str, set[Meaning]] = defaultdict(set)
        for meaning in meanings:
            for definition in meaning.definitions:
                by_arguments[definition.shape.arguments].add(meaning)
        self.applied = {key: found.pop() for key, found in by_arguments.items() if key and len(found) == 1}

    def meaning_at(self, paragraph: int, start: int, arguments: Node | None) -> Meaning | None:
        if len(self.meanings) == 1 and self.is_global:
            return self.meanings[0]
        if arguments and self.applied and (meaning := self.applied.get(write_row([arguments]))):
            return meaning
        at = bisect_right(self.sites, (paragraph, start), key=_position)
        near = self.sites[max(0, at - 1) : at + 1]
        for site in near:
            if site.paragraph == paragraph:
                return site.meaning
        if at and self._share_block(near[0].paragraph, paragraph):
            return near[0].meaning
        n_lasting = bisect_right(self.lasting, (paragraph, start), key=_position)
        last = self.lasting[n_lasting - 1] if n_lasting else None
        if self.meanings[0].best.listed and not (last and self._share_section(last.paragraph, paragraph)):
            return self.meanings[0]
        if last:
            return last.meaning
        nearby = [site for site in near if abs(site.paragraph - paragraph) < _LOCAL_REACH]
        if nearby and (at or not self.lasting):
            return nearby[0].meaning
        return (self.lasting or self.sites)[0].meaning if self.is_global else None

    def _share_block(self, defined: int, used: int) -> bool:
        """A proof belongs to the statement before it."""
        block, here = self.paragraphs[defined].block, self.paragraphs[used].block
        return bool(block) and (
            block == here or (here.startswith("proof") and self._share_section(defined, used))
        )

    def _share_section(self, defined: int, used: int) -> bool:
        return self.paragraphs[defined].section == self.paragraphs[used].section


def _position(site: _Site) -> tuple[int, int]:
    return site.paragraph, site.start


class Resolver:
    """Finds the meanings that a symbol can have: those of its exact form first, then of its family."""

    def __init__(self, document: Document, meanings: Sequence[Meaning], indices: Set[str]) -> None:
        self._indices = indices
        exact: dict[str, list[Meaning]] = defaultdict(list)
        families: dict[str, list[Meaning]] = defaultdict(list)
        for meaning in meanings:
            keys = meaning.keys
            for key in keys:
                exact[key].append(meaning)
            if speaks_for_family(meaning, keys[0], indices):
                families[family(keys[0], indices)].append(meaning)
                # `k_{f,i}` tells of `k_f`, but `n_i` does not tell of `n`.
                if "_" in (head := without_indices(keys[0], indices)):
                    families[head].append(meaning)
        scope_of = cache(lambda found: _Scope(found, document.paragraphs))
        self._exact = {key: scope_of(tuple(found)) for key, found in exact.items()}
        self._families = {key: scope_of(tuple(found)) for key, found in families.items()}
        self._find = cache(self._scope)

    def resolve(
        self, symbol: str, paragraph: int, start: int, arguments: Node | None
    ) -> tuple[Meaning, bool] | None:
        """The meaning of a symbol at a place, and whether it is inherited."""
        found = self._find(symbol)
        if found is None:
            return None
        meaning = found[0].meaning_at(paragraph, start, arguments)
        return None if meaning is None else (meaning, found[1])

    def knows(self, symbol: str) -> bool:
        """Whether a symbol has a meaning anywhere in the paper."""
        return self._find(symbol) is not None

    def _scope(self, symbol: str) -> tuple[_Scope, bool] | None:
        if symbol in self._exact:
            return self._exact[symbol], False
        for form in (without_power(symbol), without_exponent(symbol)):
            if form in self._exact:
                return self._exact[form], False
            if scope := self._families.get(family(form, self._indices)):
                return scope, True
        for form in (symbol, without_exponent(symbol)):
            if scope := self._exact.get(without_indices(form, self._indices)):
                return scope, True
        return None
