"""Fill a template from named lists of phrases, which are templates themselves, and record its labels.

    <a|b>        one of the choices
    @name        a phrase of the list `name`; `@^name` starts it with a capital
    @Name        the same phrase wherever it stands in the sentence
    @name12      a labelled phrase; descriptions link to the symbols with which they share a digit
    @name0       likewise, but 0 links only within the line in which it is written
    @name1"..."  a labelled phrase that is written out

The list's name gives the label: a symbol for `SYMBOL_LISTS`, what is counted for `c`, else a description.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from symlink_cli.document import COUNT, DIRECT, PRIMARY, SYMBOL, Entity, Relation

SYMBOL_LISTS = frozenset({"s", "simple", "letter", "greek", "v", "m", "n", "i", "f", "applied", "big"})

_CHOICE = re.compile(r"<([^<>]*\|[^<>]*)>")
_SLOT = re.compile(r'@(?P<capital>\^?)(?P<name>[A-Za-z]+)(?P<digits>\d*)(?:"(?P<written>[^"]*)")?')
_VOWEL_SOUND = re.compile(r"(?!uni|us|ut|eu|one)[aeiou]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Mention:
    entity: Entity
    link_label: str
    groups: frozenset[object]


@dataclass(slots=True)
class Filler:
    """A paragraph that grows by one sentence at a time."""

    lists: Mapping[str, Sequence[str]]
    random: Random
    text: str = ""
    _mentions: list[_Mention] = field(default_factory=list)
    _remembered: dict[str, str] = field(default_factory=dict)
    _sentence_start: int = 0

    def add_sentence(self, template: str) -> None:
        self.text += " " if self.text else ""
        self._sentence_start = len(self.text)
        self._remembered.clear()
        self._fill(self._choose(template), line=object())

    def entities(self) -> tuple[Entity, ...]:
        return tuple(sorted((mention.entity for mention in self._mentions), key=lambda e: (e.start, e.end)))

    def relations(self) -> tuple[Relation, ...]:
        pairs = [
            (description, symbol)
            for description in self._mentions
            for symbol in self._mentions
            if (description.entity.label, symbol.entity.label) == (PRIMARY, SYMBOL)
            and description.groups & symbol.groups
        ]
        return tuple(
            Relation(f"R{number}", description.link_label, description.entity.id, symbol.entity.id)
            for number, (description, symbol) in enumerate(pairs, 1)
        )

    def _choose(self, template: str) -> str:
        while choice := _CHOICE.search(template):
            template = template.replace(choice[0], self.random.choice(choice[1].split("|")), 1)
        return template

    def _fill(self, template: str, line: object) -> None:
        position = 0
        for slot in _SLOT.finditer(template):
            self.text += template[position : slot.start()]
            self._fill_slot(slot, line)
            position = slot.end()
        self.text += template[position:]

    def _fill_slot(self, slot: re.Match[str], line: object) -> None:
        name = slot["name"]
        template = (
            slot["written"] or self._remembered.get(name) or self.random.choice(self.lists[name.lower()])
        )
        template = self._choose(template)
        if self.text[-3:].lower() in (" a ", "a ") and _VOWEL_SOUND.match(template):
            self.text = self.text[:-1] + "n "
        start = len(self.text)
        self._fill(template, line if slot["written"] else object())
        phrase = self.text[start:]
        if name[0].isupper():
            self._remembered[name] = phrase
        if slot["capital"]:
            self.text = self.text[:start] + phrase[:1].upper() + phrase[1:]
        if slot["digits"]:
            label = SYMBOL if name.lower() in SYMBOL_LISTS else PRIMARY
            entity = Entity(f"T{len(self._mentions) + 1}", label, start, len(self.text))
            groups = frozenset(line if d == "0" else (self._sentence_start, d) for d in slot["digits"])
            self._mentions.append(_Mention(entity, COUNT if name == "c" else DIRECT, groups))
