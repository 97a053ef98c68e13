"""Follow a paper's includes and local packages, and find where its document begins and ends."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from symlink_cli.errors import SymlinkError
from symlink_cli.latex.commands import STANDARD_PACKAGES
from symlink_cli.latex.expansion.choices import choose
from symlink_cli.latex.expansion.expander import Expander, Handler
from symlink_cli.latex.expansion.macros import Definition, made_by
from symlink_cli.latex.expansion.stream import Call, Frame, Pieces
from symlink_cli.latex.source_file import PARAGRAPH_BREAK, SourceFile
from symlink_cli.limits import EXPANSION_PER_CHARACTER, MAX_INCLUDE_DEPTH

_BARE_NAME = re.compile(r'"[^"\n]*"|[^\s\0{}%]+?(?=\\relax|[\s\0{}%]|$)')
_LINE_END = re.compile(r"[\n\f\0]")
# Files of TeX distributions that papers load with `\input`, and that hold no text.
_SYSTEM_FILES = re.compile(r"(?:glyphtounicode|epsf|psfig|xy|xypic|amssym|pictex|diagxy)(?:\.\w+)?")
_GRAPHICS = (".pgf", ".tikz", ".pdf_tex", ".eps_tex", ".pdf_t", ".pstex_t", ".bbl")
_INCLUDE_COST = 200


class Files(Protocol):
    def open(self, name: str) -> SourceFile | None:
        """The file at a path from the root; None if there is none, `SymlinkError` if it may not be read."""

    def find_elsewhere(self, name: str) -> str | None:
        """The one file of the paper whose path ends in `name`, where a build's search path may find it."""


@dataclass(slots=True)
class _OpenFile:
    frame: Frame
    start: int
    folders: tuple[str, ...]
    n_parts_before: int
    has_document: bool = False


class Includes:
    """`folders` are those in which TeX looks for a file, relative to the paper's root."""

    def __init__(self, files: Files, folders: tuple[str, ...]) -> None:
        self.files_read: dict[str, SourceFile] = {}
        self._files = files
        self._folders = folders
        self._open: list[_OpenFile] = []
        self._written: dict[str, tuple[SourceFile, int, int]] = {}
        self._packages: set[str] = set()
        self._in_document = False
        self._abstract: Pieces = []
        self._n_parts_before_class: int | None = None

    def handlers(self) -> dict[str, Handler]:
        return {
            **dict.fromkeys(("input", "@input", "@@input", "expandableinput", "loadglsentries"), self._input),
            **dict.fromkeys(("include", "subfileinclude"), partial(self._input, new_page=True)),
            "subfile": partial(self._input, own_folder=True),
            **dict.fromkeys(("import", "inputfrom", "includefrom"), partial(self._import, relative=False)),
            **dict.fromkeys(("subimport", "subinputfrom", "subincludefrom"), self._import),
            **dict.fromkeys(("usepackage", "RequirePackage"), partial(self._load, suffix=".sty")),
            **dict.fromkeys(("documentclass", "documentstyle"), self._document_class),
            "LoadClass": partial(self._load, suffix=".cls"),
            "IfFileExists": choose(self._exists),
            "InputIfFileExists": self._input_if_exists,
            **dict.fromkeys(("@ifpackageloaded", "@ifclassloaded"), choose(self._is_loaded)),
            "endinput": self._end_input,
        }

    def start(self, expander: Expander, file: SourceFile) -> None:
        self._push(expander, (file, 0, len(file.text)), self._folders)

    def write(self, name: str, file: SourceFile, start: int, end: int) -> None:
        """Note that `start:end` of a file is what TeX writes to `name`, for a later `\\input`."""
        self._written[posixpath.normpath(name)] = file, start, end

    def begin_document(self, expander: Expander) -> None:
        """Drop the preamble's text: the main file's, or that of an included file that can stand alone."""
        if not self._open:
            return
        if self._in_document:
            self._open[-1].has_document = True
            if self._n_parts_before_class is not None:
                expander.output.truncate(self._n_parts_before_class)
        else:
            expander.output.truncate(0)
            self._in_document = True
            expander.stream.push(self._abstract)
        self._n_parts_before_class = None

    def abstract(self, expander: Expander, call: Call) -> None:
        """Some classes take the abstract as a command, in the preamble, and print it with the title."""
        if expander.stream.peek() == "{":
            self._abstract = [*(expander.stream.argument() or []), *made_by(call, PARAGRAPH_BREAK)]
            expander.output.add(PARAGRAPH_BREAK, call)
            expander.stream.push(self._abstract)

    def end_document(self, expander: Expander) -> None:
        inner = [file for file in self._open[1:] if file.has_document]
        frames = expander.stream.frames
        last = inner[-1].frame if inner else frames[0]
        for frame in reversed(frames):
            frame.position = frame.end
            if frame is last:
                break

    def _current_folders(self) -> tuple[str, ...]:
        return self._open[-1].folders if self._open else self._folders

    def _find(self, names: list[str], folders: tuple[str, ...]) -> tuple[SourceFile, int, int] | None:
        refusal = None
        for name in names:
            if written := self._written.get(posixpath.normpath(name)):
                return written
            for folder in folders:
                try:
                    if file := self._files.open(posixpath.normpath(posixpath.join(folder, name))):
                        return file, 0, len(file.text)
                except SymlinkError as error:
                    refusal = refusal or error
        if refusal:
            raise refusal
        return None

    def _push(self, expander: Expander, span: tuple[SourceFile, int, int], folders: tuple[str, ...]) -> None:
        file, start, end = span
        if file.name not in self.files_read:
            self.files_read[file.name] = file
            expander.allowance += EXPANSION_PER_CHARACTER * len(file.text)
        else:
            expander.stream.work += end - start
        frame = Frame(file.text, start, end, file, included=True)
        self._open.append(_OpenFile(frame, start, folders, len(expander.output.parts)))
        is_package = file.name.endswith((".sty", ".cls")) and len(self._open) > 1
        expander.package_depth += is_package
        expander.enter_file(frame, partial(self._close, expander, is_package, expander.group_depth))

    def _close(self, expander: Expander, is_package: bool, group_depth: int) -> None:
        file = self._open.pop()
        if is_package:
            expander.package_depth -= 1
            expander.group_depth = group_depth
            expander.output.truncate(file.n_parts_before)

    def _include(self, expander: Expander, call: Call, name: str, folders: tuple[str, ...]) -> None:
        expander.stream.work += _INCLUDE_COST
        if name.endswith(_GRAPHICS):
            return
        names = [name] if name.endswith(".tex") else [f"{name}.tex", name]
        try:
            span = self._find(
                names, (*folders, posixpath.dirname(call.file.name), *_input_path(expander, call))
            )
            if span is None and (path := self._files.find_elsewhere(posixpath.normpath(names[0]))):
                expander.warn(call, f"{name} is not where TeX would look for it; reading {path}")
                span = self._find([path], ("",))
                folders = (*folders, path.removesuffix(posixpath.normpath(names[0])))
        except SymlinkError as error:
            expander.warn(call, str(error))
            return
        if span is None:
            if not _SYSTEM_FILES.fullmatch(name):
                expander.warn(call, f"included file not found: {name}")
        elif any(file.frame.origin is span[0] and file.start == span[1] for file in self._open):
            expander.warn(call, f"include cycle: {span[0].name} is already being read")
        elif len(self._open) > MAX_INCLUDE_DEPTH:
            expander.warn(call, f"includes nest more than {MAX_INCLUDE_DEPTH} deep, so {name} is not read")
        else:
            self._push(expander, span, folders)

    def _input(
        self, expander: Expander, call: Call, *, new_page: bool = False, own_folder: bool = False
    ) -> None:
        if expander.stream.optional() is not None and expander.stream.peek() != "{":
            return
        bare = expander.stream.match(_BARE_NAME)
        name = (expander.expand(bare[0], call) if bare else expander.read_expanded(call)).replace('"', "")
        folders = self._current_folders()
        if own_folder:
            folders = (*folders, posixpath.join(folders[0], posixpath.dirname(name)))
        if new_page:
            expander.output.add(PARAGRAPH_BREAK, call)
            expander.stream.push(made_by(call, PARAGRAPH_BREAK))
        self._include(expander, call, name, tuple(dict.fromkeys(folders)))

    def _import(self, expander: Expander, call: Call, *, relative: bool = True) -> None:
        expander.stream.accept("*")
        folder, name = expander.read_expanded(call), expander.read_expanded(call)
        folders = self._current_folders()
        bases = folders[:1] if relative else self._folders
        self._include(expander, call, name, (*(posixpath.join(base, folder) for base in bases), *folders))

    def _exists(self, expander: Expander, call: Call) -> bool:
        return self._has(expander.read_expanded(call))

    def _has(self, name: str, more_folders: tuple[str, ...] = ()) -> bool:
        try:
            return self._find([f"{name}.tex", name], (*self._current_folders(), *more_folders)) is not None
        except SymlinkError:
            return False

    def _input_if_exists(self, expander: Expander, call: Call) -> None:
        name = expander.read_expanded(call)
        found, missing = expander.stream.argument(), expander.stream.argument()
        if exists := self._has(name):
            self._include(expander, call, name, self._current_folders())
        expander.stream.push((found if exists else missing) or [])

    def _is_loaded(self, expander: Expander, call: Call) -> bool:
        name = expander.read_expanded(call)
        return f"{name}.sty" in self._packages or f"{name}.cls" in self._packages

    def _document_class(self, expander: Expander, call: Call) -> None:
        self._n_parts_before_class = len(expander.output.parts)
        self._load(expander, call, suffix=".cls")

    def _load(self, expander: Expander, call: Call, *, suffix: str) -> None:
        expander.stream.optional()
        names = [name.strip() + suffix for name in expander.read_expanded(call).split(",")]
        expander.stream.optional()
        if len(names) > 1:
            # One at a time, so that each is read to its end before the next is opened.
            text = "".join(f"\\RequirePackage{{{name.removesuffix(suffix)}}}" for name in names)
            expander.stream.push(made_by(call, text))
        elif names[0] not in self._packages:
            self._packages.add(names[0])
            path = (
                names[0]
                if self._has(names[0], _input_path(expander, call))
                else self._files.find_elsewhere(posixpath.basename(names[0]))
            )
            if path is not None and posixpath.splitext(names[0])[0] not in STANDARD_PACKAGES:
                self._include(expander, call, path, (*self._current_folders(), ""))

    def _end_input(self, expander: Expander, call: Call) -> None:
        if self._open:
            frame = self._open[-1].frame
            line_end = _LINE_END.search(frame.text, frame.position, frame.end)
            frame.end = line_end.end() if line_end else frame.end


def _input_path(expander: Expander, call: Call) -> tuple[str, ...]:
    """The folders that a paper adds to LaTeX's search with `\\def\\input@path{{a/}{b/}}`."""
    meaning = expander.meanings.get("input@path")
    folders = expander.expand(meaning.body, call) if isinstance(meaning, Definition) else ""
    return tuple(re.findall(r"\{([^{}]+)\}", folders))
