"""The expander's input: a stack of text still to read, from files, macro bodies and arguments."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from symlink_cli.latex.source_file import BLANK, SourceFile
from symlink_cli.sourcemap import join_latex

# `\csname` makes names of any characters; those stand between \x02 and \x03.
COMMAND = r"\\([a-zA-Z@]+|\x02[^\x02\x03]*\x03|[^\0])"
COMMANDS = re.compile(COMMAND)
_TOKEN = re.compile(rf"{COMMAND}|#+\d|.", re.DOTALL)
_VISIBLE = re.compile(r"[^ \t\n\0]")
_FLAT_GROUP = re.compile(r"\{(?:[^{}\\]++|\\.)*+\}", re.DOTALL)


@dataclass(slots=True, eq=False)
class Call:
    """The command at `start:end` of a file, with its arguments: the origin of the text that it makes."""

    file: SourceFile
    start: int
    end: int


Origin = SourceFile | Call
# `text[start:end]` and where it came from. The text of a `SourceFile` origin is that file's whole text.
Piece = tuple[str, int, int, Origin]
Pieces = list[Piece]


@dataclass(slots=True, eq=False)
class Frame:
    """A piece being read. Nothing reads past the end of an `included` one for an argument."""

    text: str
    position: int
    end: int
    origin: Origin
    included: bool = False


def text_of(pieces: Pieces | None) -> str:
    parts = (part for text, start, end, _ in pieces or () for part in text[start:end].split(BLANK))
    return join_latex(parts)


def command_token(name: str) -> str:
    return f"\\{name}" if re.fullmatch("[a-zA-Z@]+|.", name) else f"\\\x02{name}\x03"


class Stream:
    """Reads tokens and arguments across frames. A read that fails returns None and consumes nothing."""

    def __init__(self) -> None:
        self.frames: list[Frame] = []
        self.work = 0
        self.last_read: Frame | None = None

    def push(self, pieces: Pieces) -> None:
        for text, start, end, origin in reversed(pieces):
            self.frames.append(Frame(text, start, end, origin))
            self.work += end - start + 10

    def peek(self) -> str:
        """The next token that is not a space, or nothing at the end of a file."""
        match = self._look(_TOKEN)
        return match[1][0] if match else ""

    def at_space(self) -> bool:
        frame = self.frames[-1]
        return frame.text[frame.position : min(frame.position + 1, frame.end)].isspace()

    def skip_spaces(self) -> None:
        """Those that TeX drops after a command, so none that lie in another frame."""
        frame = self.frames[-1]
        visible = _VISIBLE.search(frame.text, frame.position, frame.end)
        frame.position = visible.start() if visible else frame.end

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Consume what `pattern` matches after any spaces."""
        found = self._look(pattern)
        if found is None:
            return None
        self._move(found[0], found[1].end())
        return found[1]

    def accept(self, token: str) -> bool:
        return self.peek() == token and self.match(_TOKEN) is not None

    def token(self) -> Pieces | None:
        match = self.match(_TOKEN)
        return [(match.string, match.start(), match.end(), self.frames[-1].origin)] if match else None

    def argument(self) -> Pieces | None:
        """A group without its braces, or else one token."""
        ahead = self._ahead()
        if ahead is None:
            return None
        index, position = ahead
        frame = self.frames[index]
        character = frame.text[position]
        if character != "{":
            return None if character in "}\f" else self.token()
        if group := _FLAT_GROUP.match(frame.text, position, frame.end):
            self._move(index, group.end())
            return [(frame.text, position + 1, group.end() - 1, frame.origin)]
        return self._until("}", index, position + 1)

    def optional(self, opener: str = "[", closer: str = "]") -> Pieces | None:
        ahead = self._ahead()
        if ahead is None or not self.frames[ahead[0]].text.startswith(opener, ahead[1]):
            return None
        return self._until(closer, ahead[0], ahead[1] + len(opener))

    def until(self, delimiter: str) -> Pieces | None:
        """The text before `delimiter`, which must stand outside braces. A `{` is left to be read."""
        return self._until(delimiter, len(self.frames) - 1, self.frames[-1].position)

    def search(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Discard text up to the end of the next match, or, failing that, to the end of the file."""
        while True:
            frame = self.frames[-1]
            match = pattern.search(frame.text, frame.position, frame.end)
            frame.position = match.end() if match else frame.end
            if match or frame.included:
                return match
            self.frames.pop()

    def _ahead(self) -> tuple[int, int] | None:
        index = len(self.frames)
        while True:
            index -= 1
            frame = self.frames[index]
            if match := _VISIBLE.search(frame.text, frame.position, frame.end):
                return index, match.start()
            if frame.included:
                return None
            self.work += 1

    def _look(self, pattern: re.Pattern[str]) -> tuple[int, re.Match[str]] | None:
        if ahead := self._ahead():
            frame = self.frames[ahead[0]]
            if match := pattern.match(frame.text, ahead[1], frame.end):
                return ahead[0], match
        return None

    def _move(self, index: int, position: int) -> None:
        del self.frames[index + 1 :]
        self.last_read = self.frames[index]
        self.last_read.position = position

    def _until(self, delimiter: str, index: int, start: int) -> Pieces | None:
        pattern = _stops(delimiter)
        pieces: Pieces = []
        depth = 0
        while True:
            frame = self.frames[index]
            for match in pattern.finditer(frame.text, start, frame.end):
                if depth == 0 and (match.lastindex or match[0] == "}"):
                    self.work += match.end() - start
                    if not match.lastindex:
                        return None
                    self._move(index, match.start() if delimiter == "{" else match.end())
                    return [*pieces, (frame.text, start, match.start(), frame.origin)]
                depth += (match[0] == "{") - (match[0] == "}")
            self.work += frame.end - start + 10
            if frame.included:
                return None
            if start < frame.end:
                pieces.append((frame.text, start, frame.end, frame.origin))
            index -= 1
            start = self.frames[index].position


@lru_cache(maxsize=256)
def _stops(delimiter: str) -> re.Pattern[str]:
    wanted = r"\s+".join(re.escape(word) for word in delimiter.split(" "))
    if delimiter == r"\par":
        wanted = r"\f|\\par"
    if re.search(r"\\[a-zA-Z@]+$", delimiter):
        wanted += "(?![a-zA-Z@])"
    return re.compile(rf"({wanted})|[{{}}]|\\.", re.DOTALL)
