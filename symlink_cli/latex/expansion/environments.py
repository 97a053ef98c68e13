"""Groups and environments: the paper's own are expanded, and the rest pass through."""

from __future__ import annotations

import re

from symlink_cli.latex.commands import FILE_ENVIRONMENTS, KNOWN_ENVIRONMENTS, MATH_ENVIRONMENTS, TABLES
from symlink_cli.latex.expansion.expander import Expander, Handler, Meaning
from symlink_cli.latex.expansion.includes import Includes
from symlink_cli.latex.expansion.macros import Definition, made_by
from symlink_cli.latex.expansion.stream import Call
from symlink_cli.latex.source_file import SourceFile


def _definition(expander: Expander, side: str, name: str) -> Definition | None:
    """The code of one side of an environment, made by `\\newenvironment` or as `\\name` and `\\endname`."""
    meanings = expander.meanings
    opening, closing = meanings.get(f"begin {name}"), meanings.get(f"end {name}")
    if opening is None and name.rstrip("*") not in KNOWN_ENVIRONMENTS:
        opening, closing = meanings.get(name), meanings.get(f"end{name}")
    if not isinstance(opening, Definition) or not isinstance(closing, Definition):
        return None
    if expander.is_opaque(opening) or expander.is_opaque(closing):
        return None
    return opening if side == "begin" else closing


def _copy(expander: Expander, call: Call, text: str) -> None:
    expander.extend(call)
    if call.end - call.start == len(text) and call.file.text.startswith(text, call.start):
        expander.output.add(text, call.file, call.start)
    else:
        expander.output.add(text, call)


def _skip_body(expander: Expander, call: Call, name: str) -> re.Match[str] | None:
    closer = expander.stream.search(re.compile(rf"\\end\s*\{{{re.escape(name)}\}}"))
    if closer is None:
        expander.warn(call, f"\\begin{{{name}}} is never ended")
    return closer


def environment_meanings(includes: Includes) -> dict[str, Meaning]:
    def begin(expander: Expander, call: Call) -> None:
        name = expander.read_expanded(call)
        if name == "document":
            includes.begin_document(expander)
        elif name.rstrip("*") in FILE_ENVIRONMENTS:
            expander.stream.optional()
            path = expander.read_expanded(call)
            frame = expander.stream.frames[-1]
            start = frame.position
            closer = _skip_body(expander, call, name)
            if closer and closer.string is frame.text and isinstance(frame.origin, SourceFile):
                includes.write(path, frame.origin, start, closer.start())
        elif name in expander.declared.hidden_environments:
            _skip_body(expander, call, name)
        else:
            expander.group_depth += 1
            if definition := _definition(expander, "begin", name):
                expander.execute(f"begin {name}", definition, call)
            else:
                if name in expander.declared.extra_arguments and expander.stream.peek() == "{":
                    expander.declared.extra_arguments[name].read_arguments(expander.stream, call)
                _copy(expander, call, f"\\begin{{{name}}}")

    def end(expander: Expander, call: Call) -> None:
        name = expander.read_expanded(call)
        if name == "document":
            includes.end_document(expander)
        elif definition := _definition(expander, "end", name):
            expander.extend(call)
            expander.stream.push([*definition.substitute([], call), *made_by(call, r"\endgroup")])
        else:
            expander.end_group()
            _copy(expander, call, f"\\end{{{name}}}")

    return {"abstract": includes.abstract, "begin": begin, "end": end, **_GROUPS, **_BARE_ENVIRONMENTS}


def _begin_group(expander: Expander, call: Call) -> None:
    expander.group_depth += 1


def _end_group(expander: Expander, call: Call) -> None:
    expander.end_group()


def _bare(text: str) -> Handler:
    return lambda expander, call: expander.output.add(text, call)


_GROUPS: dict[str, Handler] = {
    **dict.fromkeys(("begingroup", "bgroup"), _begin_group),
    **dict.fromkeys(("endgroup", "egroup"), _end_group),
}
# Definitions of environments open and close others as `\equation` and `\endequation`.
_BARE_ENVIRONMENTS = {
    prefix + name + star: _bare(f"\\{side}{{{name}{star}}}")
    for name in (
        *sorted(MATH_ENVIRONMENTS - {"math"}),
        *TABLES,
        "itemize",
        "enumerate",
        "list",
        "trivlist",
        "minipage",
    )
    for star in ("", "*")
    for prefix, side in (("", "begin"), ("end", "end"))
}
