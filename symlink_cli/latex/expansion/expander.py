"""The expander's loop: copy text, expand macros, and hand other known commands to their handlers."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from symlink_cli.errors import SymlinkError
from symlink_cli.latex.expansion.declarations import Declarations
from symlink_cli.latex.expansion.macros import Definition, made_by
from symlink_cli.latex.expansion.output import Output
from symlink_cli.latex.expansion.stream import COMMAND, Call, Frame, Pieces, Stream, text_of
from symlink_cli.latex.source_file import SourceFile
from symlink_cli.limits import CALL_EXPANSION, EXPANSION_PER_CHARACTER, PAPER_EXPANSION

_STOP = re.compile(rf"{COMMAND}|[{{}}]|\0+")
_ONE_ARGUMENT = re.compile(rf"\s*+(?:{COMMAND}|[^\\]|\{{[^{{}}]*\}})?\s*")
_MAX_INNER_EXPANSIONS = 40
_COMMAND_COST = 20


class Builtin(NamedTuple):
    """What `\\let` gives a name when the other command is none of the paper's own."""

    name: str


Handler = Callable[["Expander", Call], None]
Meaning = Definition | Builtin | Handler


class _Runaway(Exception):
    """A call has spent its allowance."""


class _Root(NamedTuple):
    """The latest command read straight from a file, and the state of things just after its name."""

    call: Call
    frame: Frame
    position: int
    n_parts: int
    work: int


class _OpenFile(NamedTuple):
    frame: Frame
    at_end: Callable[[], None]
    outer_root: _Root | None
    work_before: int


class Expander:
    def __init__(self, meanings: Mapping[str, Meaning], warnings: list[str]) -> None:
        self.stream = Stream()
        self.output = Output()
        self.meanings = dict(meanings)
        self.declared = Declarations()
        self.warnings = warnings
        self.allowance = PAPER_EXPANSION
        # Commands that only mark the end of an argument, and so need no meaning.
        self.delimiters: set[str] = set()
        self.package_depth = 0
        self.next_is_global = False
        self.group_depth = 0
        self._shadowed: list[tuple[int, str, Meaning | None]] = []
        self._inner_depth = 0
        self._latest_macro = ""
        self._root: _Root | None = None
        self._files: list[_OpenFile] = []

    def enter_file(self, frame: Frame, at_end: Callable[[], None]) -> None:
        self.stream.frames.append(frame)
        self._files.append(_OpenFile(frame, at_end, self._root, self.stream.work))
        self._root = None

    def run(self) -> None:
        """Read to the end of the input. A runaway macro is reported and from then on left as typed."""
        while self.stream.frames:
            try:
                self._scan()
            except _Runaway as runaway:
                self._abandon(*runaway.args)

    def expand(self, text: str, call: Call) -> str:
        """The full expansion of `text`, apart from the input and the output."""
        if "\\" not in text:
            return text
        if self._inner_depth >= _MAX_INNER_EXPANSIONS:
            raise _Runaway(call)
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
        if self.output.awaits_argument() and self._needs_braces(text_of(pieces)):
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

    def _needs_braces(self, expansion: str) -> bool:
        """A macro that ends in a command, as `\\def\\bb{\\mathbb}` does, may reach for a group after it."""
        if _ONE_ARGUMENT.fullmatch(expansion):
            return False
        return not expansion.rstrip()[-1].isalpha() or self.stream.peek() != "{"

    def _set(self, name: str, meaning: Meaning | None) -> None:
        if meaning is None:
            self.meanings.pop(name, None)
        else:
            self.meanings[name] = meaning

    def _scan(self) -> None:
        frames, meanings, output = self.stream.frames, self.meanings, self.output
        while frames:
            frame = frames[-1]
            text, origin = frame.text, frame.origin
            copied = position = frame.position
            while match := _STOP.search(text, position, frame.end):
                name = match[1]
                position = match.end()
                if name is None:
                    if match[0] == "{":
                        self.group_depth += 1
                        continue
                    if match[0] == "}":
                        self.end_group()
                        continue
                elif name not in meanings and name[0] != "\x02":
                    continue
                start, frame.position = match.start(), position
                if copied < start:
                    output.add(text[copied:start], origin, copied)
                copied = position
                if name is not None:
                    self._command(name.strip("\x02\x03"), frame, start)
                    break
            else:
                if copied < frame.end:
                    output.add(text[copied : frame.end], origin, copied)
                frames.pop()
                if self._files and self._files[-1].frame is frame:
                    self._leave_file()

    def _leave_file(self) -> None:
        """The call that included the file goes on, and is not charged for what happened inside."""
        _, at_end, root, work = self._files.pop()
        self._root = root and root._replace(work=root.work + self.stream.work - work)
        at_end()

    def _command(self, name: str, frame: Frame, start: int) -> None:
        origin, stream, root = frame.origin, self.stream, self._root
        call = Call(origin, start, frame.position) if isinstance(origin, SourceFile) else origin
        stream.work += _COMMAND_COST
        if stream.work > self.allowance:
            place = call.file.place(call.start)
            raise SymlinkError(f"{place}: \\{name} takes the paper past the limit on macro expansion")
        if frame.included and not self._inner_depth:
            self._root = _Root(call, frame, frame.position, len(self.output.parts), stream.work)
        elif root is not None and stream.work - root.work > CALL_EXPANSION:
            arguments = root.frame.position - root.position
            if stream.work - root.work > CALL_EXPANSION + EXPANSION_PER_CHARACTER * arguments:
                raise _Runaway(call)
        stream.last_read = None
        if (meaning := self.meanings.get(name)) is not None:
            self.execute(name, meaning, call)

    def _expand_macro(self, name: str, definition: Definition, call: Call) -> None:
        if self.is_opaque(definition):
            if name.replace("@", "").isalpha() or len(name) == 1:
                self.output.add(f"\\{name}", call)
            return
        self._latest_macro = name
        arguments = definition.read_arguments(self.stream, call)
        if None in arguments and self.stream.peek() not in ("}", ""):
            self.warn(call, f"an argument of {_typed(name)} is missing or never closed")
        self.insert(definition.substitute(arguments, call), call)

    def _abandon(self, culprit: Call) -> None:
        """Go back to just after the command in the file, so that its arguments are read as text."""
        name, self._latest_macro = self._latest_macro, ""
        frames = self.stream.frames
        while self._files and self._files[-1].frame not in frames:
            self._leave_file()
        if self.meanings.pop(name, None) is None or self._root is None:
            raise SymlinkError(
                f"{culprit.file.place(culprit.start)}: commands nest too deeply to be expanded"
            )
        call, frame, position, n_parts, _ = self._root
        self.warn(call, f"runaway macro {_typed(name)} expands without end, so it is left as typed")
        del frames[frames.index(frame) + 1 :]
        frame.position = position
        self.output.truncate(n_parts)
        if frame.origin is call.file and frame.text[call.start : position] != r"\begin":
            self.output.add(frame.text[call.start : position], call.file, call.start)


def _typed(name: str) -> str:
    """An environment's two macros are named "begin name" and "end name"."""
    side, _, environment = name.partition(" ")
    return f"\\{side}{{{environment}}}" if environment else f"\\{name}"
