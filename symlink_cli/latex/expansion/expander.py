"""The expander's loop: copy text, expand macros, and hand other known commands to their handlers."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from symlink_cli.document import Macro
from symlink_cli.errors import SymlinkError
from symlink_cli.latex.expansion.macros import Definition, made_by
from symlink_cli.latex.expansion.output import Output
from symlink_cli.latex.expansion.stream import COMMAND, Call, Frame, Pieces, Stream, text_of
from symlink_cli.latex.source_file import SourceFile
from symlink_cli.limits import CALL_EXPANSION, EXPANSION_PER_CHARACTER, PAPER_EXPANSION

_STOP = re.compile(rf"{COMMAND}|[{{}}]|\0+")
_ONE_ARGUMENT = re.compile(rf"\s*(?:{COMMAND}|[^\\]|\{{[^{{}}]*\}})?\s*")
_MAX_INNER_EXPANSIONS = 40
_COMMAND_COST = 20


class Builtin(NamedTuple):
    """What `\\let` gives a name when the other command is none of the paper's own."""

    name: str


Handler = Callable[["Expander", Call], None]
Meaning = Definition | Builtin | Handler


class _Runaway(Exception):
    """A call has spent its allowance."""


@dataclass(slots=True)
class Entry:
    """A `\\nomenclature` row or an entry of the glossaries package, with its fields as typed."""

    call: Call
    fields: dict[str, str]
    is_symbol: bool = False
    is_nomenclature: bool = False


@dataclass(slots=True)
class Declarations:
    """What a paper declares beside its text."""

    title: str = ""
    macros: dict[str, Macro] = field(default_factory=dict)
    entries: dict[str, Entry] = field(default_factory=dict)
    theorems: dict[str, str] = field(default_factory=dict)
    column_types: dict[str, str] = field(default_factory=dict)
    hidden_environments: set[str] = field(default_factory=set)


class Expander:
    def __init__(self, meanings: Mapping[str, Meaning], warnings: list[str]) -> None:
        self.stream = Stream()
        self.output = Output()
        self.meanings = dict(meanings)
        self.declared = Declarations()
        self.warnings = warnings
        self.allowance = PAPER_EXPANSION
        # For each file being read, what to do at its end.
        self.at_end: dict[Frame, Callable[[], None]] = {}
        # Commands that only mark the end of an argument, and so need no meaning.
        self.delimiters: set[str] = set()
        self.package_depth = 0
        self.next_is_global = False
        self.group_depth = 0
        self._shadowed: list[tuple[int, str, Meaning | None]] = []
        self._inner_depth = 0
        self._name = ""
        # The latest command read straight from a file: its call and frame, and the state before it.
        self._root: tuple[Call, Frame, int, int, int] | None = None

    def run(self) -> None:
        """Read to the end of the input. A runaway macro is reported and from then on left as typed."""
        while self.stream.frames:
            try:
                self._scan()
            except _Runaway:
                self._abandon_call()

    def expand(self, text: str, call: Call) -> str:
        """The full expansion of `text`, apart from the input and the output."""
        if "\\" not in text:
            return text
        if self._inner_depth >= _MAX_INNER_EXPANSIONS:
            raise _Runaway
        outer = self.stream.frames, self.output, self.group_depth
        self.stream.frames, self.output = [Frame(text, 0, len(text), call, included=True)], Output()
        self.stream.work += len(text)
        self._inner_depth += 1
        try:
            self._scan()
            return "".join(self.output.parts)
        finally:
            self._inner_depth -= 1
            self.stream.frames, self.output, self.group_depth = outer

    def expand_apart(self, text: str, call: Call) -> Output:
        """Expand `text` once the input has ended, into an output of its own."""
        self.output = Output()
        self.stream.frames.append(Frame(text, 0, len(text), call, included=True))
        self.run()
        return self.output

    def read_text(self) -> str:
        return text_of(self.stream.argument())

    def read_expanded(self, call: Call) -> str:
        return self.expand(self.read_text(), call).strip()

    def execute(self, name: str, meaning: Meaning, call: Call) -> None:
        """Carry out the command that has just been read."""
        if isinstance(meaning, Definition):
            self._expand_macro(name, meaning, call)
        elif isinstance(meaning, Builtin):
            self.output.add(f"\\{meaning.name}", call)
        else:
            meaning(self, call)

    def insert(self, pieces: Pieces, call: Call) -> None:
        """Put `pieces` in place of a call whose arguments have been read."""
        self.extend(call)
        if self.output.awaits_argument() and not _ONE_ARGUMENT.fullmatch(text := text_of(pieces)):
            # A macro that ends in a command, as `\\def\\bb{\\mathbb}` does, may reach for what follows.
            if not text.rstrip()[-1].isalpha() or self.stream.peek() != "{":
                pieces = [*made_by(call, "{"), *pieces, *made_by(call, "}")]
        self.stream.push(pieces)

    def extend(self, call: Call) -> None:
        """Stretch a call over the arguments that it has taken from its file."""
        frame = self.stream.frames[-1]
        if frame.origin is call.file and frame.position > call.end and self.stream.last_read is frame:
            call.end = frame.position

    def define(self, name: str, meaning: Meaning | None, *, globally: bool = False) -> None:
        if self.group_depth and not (globally or self.next_is_global):
            self._shadowed.append((self.group_depth, name, self.meanings.get(name)))
        self.next_is_global = False
        self._set(name, meaning)

    def end_group(self) -> None:
        self.group_depth = max(self.group_depth - 1, 0)
        while self._shadowed and self._shadowed[-1][0] > self.group_depth:
            self._set(*self._shadowed.pop()[1:])

    def is_opaque(self, definition: Definition) -> bool:
        """Whether a macro's body is beyond the expander, so that its name says more than its expansion."""
        if definition.is_low_level or (definition.draws and self.output.in_math()):
            return True
        return bool(definition.internals) and any(
            name not in self.meanings and name not in self.delimiters for name in definition.internals
        )

    def warn(self, call: Call, message: str) -> None:
        """Packages use more of TeX than is followed here, and their authors are not the paper's."""
        if not self.package_depth:
            self.warnings.append(f"{call.file.place(call.start)}: {message}")

    def _set(self, name: str, meaning: Meaning | None) -> None:
        if meaning is None:
            self.meanings.pop(name, None)
        else:
            self.meanings[name] = meaning

    def _scan(self) -> None:
        frames, meanings, output = self.stream.frames, self.meanings, self.output
        while frames:
            frame = frames[-1]
            text, copied, origin = frame.text, frame.position, frame.origin
            for match in _STOP.finditer(text, copied, frame.end):
                name = match[1]
                if name is None:
                    if match[0] == "{":
                        self.group_depth += 1
                        continue
                    if match[0] == "}":
                        self.end_group()
                        continue
                elif name not in meanings and name[0] != "\x02":
                    continue
                start, frame.position = match.span()
                if copied < start:
                    output.add(text[copied:start], origin, copied)
                copied = frame.position
                if name is not None:
                    self._command(name.strip("\x02\x03"), frame, start)
                    break
            else:
                if copied < frame.end:
                    output.add(text[copied : frame.end], origin, copied)
                frames.pop()
                if frame.included and frame in self.at_end:
                    self.at_end.pop(frame)()

    def _command(self, name: str, frame: Frame, start: int) -> None:
        origin, stream = frame.origin, self.stream
        call = Call(origin, start, frame.position) if isinstance(origin, SourceFile) else origin
        stream.work += _COMMAND_COST
        if stream.work > self.allowance:
            raise SymlinkError(
                f"{call.file.place(call.start)}: \\{name} takes the paper past the expansion limit"
            )
        if frame.included and not self._inner_depth:
            self._root = call, frame, frame.position, len(self.output.parts), stream.work
        elif self._root is not None:
            _, root_frame, position, _, work = self._root
            if stream.work - work > CALL_EXPANSION + EXPANSION_PER_CHARACTER * (
                root_frame.position - position
            ):
                raise _Runaway
        stream.last_read = None
        if (meaning := self.meanings.get(name)) is not None:
            self.execute(name, meaning, call)

    def _expand_macro(self, name: str, definition: Definition, call: Call) -> None:
        if self.is_opaque(definition):
            if name.replace("@", "").isalpha() or len(name) == 1:
                self.output.add(f"\\{name}", call)
            return
        self._name = name
        arguments = definition.read_arguments(self.stream, call)
        if None in arguments and self.stream.peek() not in ("}", ""):
            self.warn(call, f"an argument of \\{name} is missing or never closed")
        self.insert(definition.substitute(arguments, call), call)

    def _abandon_call(self) -> None:
        """Go back to just after the command in the file, so that its arguments are read as text."""
        assert self._root is not None
        call, frame, position, n_parts, _ = self._root
        self.warn(call, f"runaway macro \\{self._name}: its expansion does not end, so it is left unexpanded")
        self.meanings.pop(self._name, None)
        frames = self.stream.frames
        while frames and frames[-1] is not frame:
            self.at_end.pop(frames.pop(), lambda: None)()
        frame.position = position
        self.output.truncate(n_parts)
        if frame.origin is call.file:
            self.output.add(frame.text[call.start : position], call.file, call.start)
