"""TeX's conditionals, with `\\csname` and `\\expandafter`. An undecidable test counts as true."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from functools import partial

from symlink_cli.latex.commands import KNOWN
from symlink_cli.latex.expansion.expander import Builtin, Expander, Handler, Meaning
from symlink_cli.latex.expansion.macros import Definition, made_by, name_of
from symlink_cli.latex.expansion.stream import COMMANDS, Call, command_token, text_of

Test = Callable[[Expander, Call], bool]

_NUMBER = re.compile(r"[-+]?\d{1,12}(?:\.\d*)?(?:pt|em|ex|cm|mm|in)?")
_RELATION = re.compile("[<=>]")
RELATIONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_BRACE_FOLLOWS = re.compile(r"[\s\0]*\{")
_MAX_LOOKAHEAD = 50


class Conditional:
    """A command that is closed by `\\fi`."""

    def __init__(self, test: Test) -> None:
        self.test = test

    def __call__(self, expander: Expander, call: Call) -> None:
        if self.test(expander, call) or _skip_branch(expander, call, until=_else) is _else:
            expander.stream.skip_spaces()


ALWAYS = Conditional(lambda expander, call: True)
NEVER = Conditional(lambda expander, call: False)


def _skip_branch(expander: Expander, call: Call, *, until: Handler | None = None) -> Meaning | None:
    """Pass over text up to this conditional's `\\fi`, or an earlier `until` or `\\else`."""
    depth = 0
    while match := expander.stream.search(COMMANDS):
        name = match[1]
        meaning = expander.meanings.get(name)
        if meaning is _fi and depth:
            depth -= 1
        elif meaning is _fi or (until and not depth and meaning in (until, _else)):
            return meaning
        elif name == "newif":
            expander.stream.token()
        elif isinstance(meaning, Conditional):
            depth += 1
        elif meaning is None and name.startswith("if") and name != "iff":
            depth += not _BRACE_FOLLOWS.match(match.string, match.end())
    if until:
        expander.warn(call, "this conditional has no \\fi, so the rest of the file is skipped")
    return None


def _else(expander: Expander, call: Call) -> None:
    """The end of the branch that was taken. Without a `\\fi` it is a stray, and hides nothing."""
    frames = expander.stream.frames
    start = next(index for index in reversed(range(len(frames))) if frames[index].included)
    before = [(frame, frame.position) for frame in frames[start:]]
    expander.stream.work += len(before)
    if _skip_branch(expander, call) is None:
        frames[start:] = [frame for frame, _ in before]
        for frame, position in before:
            frame.position = position
            expander.stream.work += frame.end - position


def _or(expander: Expander, call: Call) -> None:
    _else(expander, call)


def _fi(expander: Expander, call: Call) -> None:
    """Nothing is left to do: the branch that was not taken has been skipped."""


def expand_next(expander: Expander, call: Call) -> bool:
    """Expand the next token once, if it is a macro or another command that TeX would expand."""
    command = COMMANDS.fullmatch(expander.stream.peek())
    name = command[1].strip("\x02\x03") if command else ""
    meaning = expander.meanings.get(name)
    is_macro = isinstance(meaning, Definition) and not expander.is_opaque(meaning)
    if meaning is None or not (is_macro or meaning in (_else, _fi) or name == "csname"):
        return False
    expander.stream.token()
    expander.execute(name, meaning, call)
    return True


def _expand_ahead(expander: Expander, call: Call) -> None:
    for _ in range(_MAX_LOOKAHEAD):
        if expander.stream.peek() in (r"\else", r"\fi") or not expand_next(expander, call):
            return


def _read_number(expander: Expander, call: Call) -> float | None:
    _expand_ahead(expander, call)
    stream = expander.stream
    if number := stream.match(_NUMBER):
        if stream.peek().startswith("\\") and stream.peek().endswith(("width", "height")):
            stream.token()
        return float(number[0].rstrip("ptemxcin"))
    if stream.accept(r"\pdfstrcmp") or stream.accept(r"\strcmp"):
        left, right = expander.read_expanded(call), expander.read_expanded(call)
        return (left > right) - (left < right)
    if name_of(stream.token()) in ("value", "wd", "ht", "dp"):
        stream.argument()
    return None


def _compare_numbers(expander: Expander, call: Call) -> bool:
    left = _read_number(expander, call)
    relation = expander.stream.match(_RELATION)
    right = _read_number(expander, call) if relation else None
    return relation is None or left is None or right is None or RELATIONS[relation[0]](left, right)


def _is_odd(expander: Expander, call: Call) -> bool:
    number = _read_number(expander, call)
    return number is None or number % 2 == 1


def _select_case(expander: Expander, call: Call) -> bool:
    remaining = _read_number(expander, call) or 0
    while remaining and _skip_branch(expander, call, until=_or) is _or:
        remaining -= 1
    return True


def _same_character(expander: Expander, call: Call) -> bool:
    tokens: list[str] = []
    for _ in range(2):
        _expand_ahead(expander, call)
        # After `\if0` at the end of a line, the second token is that line's end.
        if expander.stream.at_space() and tokens and not tokens[0].startswith("\\"):
            return False
        if expander.stream.accept(r"\detokenize"):
            expander.stream.push(made_by(call, expander.read_text().strip().replace("\\", "/")[:1]))
        if expander.stream.peek() in (r"\else", r"\fi"):
            return False
        tokens.append(text_of(expander.stream.token())[:1])
    return tokens[0] == tokens[1]


def _identity(expander: Expander, token: str) -> object:
    """What `\\ifx` compares. Undefined commands are all alike, and like `\\relax`, as `\\csname` has it."""
    name = token[1:].strip("\x02\x03")
    if not token.startswith("\\"):
        return token
    meaning = expander.meanings.get(name)
    if isinstance(meaning, Definition):
        return meaning.body, meaning.parameters
    return meaning or Builtin(name) if is_defined(expander, name) else None


def _same_meaning(expander: Expander, call: Call) -> bool:
    left, right = (_identity(expander, text_of(expander.stream.token())) for _ in range(2))
    return left == right


def is_defined(expander: Expander, name: str) -> bool:
    meaning = expander.meanings.get(name)
    if name == "relax" or meaning == Builtin("relax"):
        return False
    return meaning is not None or name in KNOWN or f"begin {name}" in expander.meanings


def command_is_defined(expander: Expander, call: Call) -> bool:
    return is_defined(expander, name_of(expander.stream.argument()))


def _csname_is_defined(expander: Expander, call: Call) -> bool:
    return is_defined(expander, expander.expand(text_of(expander.stream.until(r"\endcsname")), call).strip())


def _unless(expander: Expander, call: Call) -> None:
    meaning = expander.meanings.get(name_of(expander.stream.token()))
    if isinstance(meaning, Conditional) and meaning.test(expander, call):
        _skip_branch(expander, call, until=_else)


def set_switch(expander: Expander, call: Call, *, name: str, value: bool) -> None:
    expander.define(f"if{name}", ALWAYS if value else NEVER)


def add_switch(expander: Expander, name: str) -> None:
    expander.define(f"if{name}", NEVER, globally=True)
    for word, value in (("true", True), ("false", False)):
        expander.define(name + word, partial(set_switch, name=name, value=value), globally=True)


def _new_if(expander: Expander, call: Call) -> None:
    add_switch(expander, name_of(expander.stream.token()).removeprefix("if"))


def _csname(expander: Expander, call: Call) -> None:
    name = expander.expand(text_of(expander.stream.until(r"\endcsname")), call).strip()
    expander.extend(call)
    if name:
        expander.stream.push(made_by(call, command_token(re.sub("[\x02\x03]", "", name))))


def _expand_after(expander: Expander, call: Call) -> None:
    held = [expander.stream.token()]
    while expander.stream.accept(r"\expandafter"):
        held.append(expander.stream.token())
    expand_next(expander, call)
    for token in reversed(held):
        expander.stream.push(token or [])


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(("iftrue", "ifpdf", "ifpdftex", "ifPDFTeX", "ifhmode"), ALWAYS),
    **dict.fromkeys(("iffalse", "ifvmode", "ifinner", "ifxetex", "ifXeTeX", "ifluatex", "ifLuaTeX"), NEVER),
    **dict.fromkeys(
        ("if@twocolumn", "if@twoside", "ifCLASSOPTIONcompsoc", "ifCLASSOPTIONcaptionsoff"), NEVER
    ),
    **dict.fromkeys(("if", "ifcat"), Conditional(_same_character)),
    **dict.fromkeys(("ifnum", "ifdim"), Conditional(_compare_numbers)),
    "ifx": Conditional(_same_meaning),
    "ifodd": Conditional(_is_odd),
    "ifcase": Conditional(_select_case),
    "ifdefined": Conditional(command_is_defined),
    "ifcsname": Conditional(_csname_is_defined),
    "ifmmode": Conditional(lambda expander, call: expander.output.in_math()),
    "else": _else,
    "or": _or,
    "fi": _fi,
    "unless": _unless,
    "newif": _new_if,
    "csname": _csname,
    "expandafter": _expand_after,
}
