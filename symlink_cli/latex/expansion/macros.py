"""A macro's definition: how it takes its arguments and what it puts in their place."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from symlink_cli.latex.commands import DRAWING, KNOWN, LOW_LEVEL
from symlink_cli.latex.expansion.stream import COMMAND, COMMANDS, Call, Pieces, Stream, text_of

NO_VALUE = r"\NoValue"
TRUE = r"\BooleanTrue"
FALSE = r"\BooleanFalse"

_PARAMETER = re.compile(r"\\.|#[#1-9]", re.DOTALL)
_ASSIGNED = re.compile(rf"(?:def|let)\s*{COMMAND}")
_DIAGRAM = re.compile("(?:ar|xymatrix)@")
_EXPL3 = re.compile(r"\\[a-z]{2,12}_[a-z_]{2,40}:[a-zA-Z]")
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_XPARSE = re.compile(
    rf">\s*{_GROUP}|(?P<plain>[mvosg])|(?P<braced>[OGuUeE])\s*(?P<value>{_GROUP})|t(?P<token>\\[a-zA-Z]+|\S)"
    rf"|[dDrR](?P<opener>\S)(?P<closer>\S)(?P<default>{_GROUP})?"
)


class Parameter(NamedTuple):
    """`flag` tests for the token `opener`; `script` is an argument that follows that token."""

    kind: Literal["mandatory", "optional", "delimited", "flag", "script"]
    opener: str = "["
    closer: str = "]"
    default: str = NO_VALUE


MANDATORY = Parameter("mandatory")
_PLAIN = {
    "m": MANDATORY,
    "v": MANDATORY,
    "o": Parameter("optional"),
    "s": Parameter("flag", "*"),
    "g": Parameter("optional", "{", "}"),
}


@dataclass(eq=False)
class Definition:
    """`prefix` is what must follow the name before the first argument, as in `\\def\\pair(#1,#2)`."""

    body: str
    parameters: tuple[Parameter, ...] = ()
    prefix: str = ""

    @cached_property
    def template(self) -> list[str | int]:
        """The body as text and the indices of arguments."""
        parts: list[str | int] = []
        text: list[str] = []
        done = 0
        for match in _PARAMETER.finditer(self.body):
            if match[0][0] == "#":
                text.append(self.body[done : match.start() + (match[0] == "##")])
                done = match.end()
                if match[0] != "##":
                    parts += ["".join(text), int(match[0][1]) - 1]
                    text = []
        return [part for part in (*parts, "".join([*text, self.body[done:]])) if part != ""]

    @cached_property
    def is_low_level(self) -> bool:
        return not LOW_LEVEL.isdisjoint(COMMANDS.findall(self.body)) or _EXPL3.search(self.body) is not None

    @cached_property
    def draws(self) -> bool:
        return not DRAWING.isdisjoint(COMMANDS.findall(self.body)) or "{tikzpicture}" in self.body

    @cached_property
    def internals(self) -> set[str]:
        """The names with an `@` that the body relies on others to define."""
        names = {name for name in COMMANDS.findall(self.body) if "@" in name and not _DIAGRAM.match(name)}
        return names.difference(_ASSIGNED.findall(self.body), KNOWN)

    def read_arguments(self, stream: Stream, call: Call) -> list[Pieces | None]:
        """An argument is None if it is required and not there."""
        if self.prefix:
            stream.match(re.compile(re.escape(self.prefix)))
        return [_read(parameter, stream, call) for parameter in self.parameters]

    def substitute(self, arguments: list[Pieces | None], call: Call) -> Pieces:
        pieces: Pieces = []
        for part in self.template:
            if isinstance(part, str):
                pieces.append((part, 0, len(part), call))
            elif part < len(arguments):
                pieces += arguments[part] or ()
        return pieces


def made_by(call: Call, text: str) -> Pieces:
    return [(text, 0, len(text), call)]


def xparse_parameters(specification: str) -> tuple[Parameter, ...]:
    """The parameters of `\\NewDocumentCommand`, from a specification such as `s O{1} m`."""
    parameters: list[Parameter] = []
    for match in _XPARSE.finditer(specification):
        value = (match["value"] or match["default"] or f"{{{NO_VALUE}}}")[1:-1]
        if match["plain"]:
            parameters.append(_PLAIN[match["plain"]])
        elif match["token"]:
            parameters.append(Parameter("flag", match["token"]))
        elif match["opener"]:
            parameters.append(Parameter("optional", match["opener"], match["closer"], value))
        elif match["braced"] in ("O", "G"):
            parameters.append(_PLAIN[match["braced"].lower()]._replace(default=value))
        elif match["braced"] in ("u", "U"):
            parameters.append(Parameter("delimited", closer=value) if value else MANDATORY)
        elif match["braced"]:
            parameters += [Parameter("script", token) for token in value.replace(" ", "")]
    return tuple(parameters)


def tex_definition(parameter_text: str, body: str) -> Definition:
    """The macro of `\\def`, whose parameter text is such as `#1,#2\\stop`."""
    parameter_text = re.sub(r"(\\[a-zA-Z@]+) ", r"\1", re.sub(r"\s+", " ", parameter_text).lstrip())
    prefix, *delimiters = re.split(r"#[1-9]", parameter_text)
    if delimiters and delimiters[-1] == "#":
        delimiters[-1] = "{"
    parameters = (Parameter("delimited", closer=closer) if closer else MANDATORY for closer in delimiters)
    return Definition(body, tuple(parameters), prefix.strip())


def _read(parameter: Parameter, stream: Stream, call: Call) -> Pieces | None:
    if parameter.kind == "mandatory":
        return stream.argument()
    if parameter.kind == "flag":
        return made_by(call, TRUE if stream.accept(parameter.opener) else FALSE)
    if parameter.kind == "delimited":
        return stream.until(parameter.closer)
    if parameter.kind == "script":
        found = stream.argument() if stream.accept(parameter.opener) else None
    else:
        found = stream.optional(parameter.opener, parameter.closer)
    return made_by(call, parameter.default) if found is None else found


def name_of(pieces: Pieces | None) -> str:
    """The name of the command that `pieces` hold, or nothing if they hold anything else."""
    command = COMMANDS.fullmatch(text_of(pieces).strip())
    return command[1].strip("\x02\x03") if command else ""
