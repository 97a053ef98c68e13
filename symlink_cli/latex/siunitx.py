"""The siunitx package's numbers and units as ordinary mathematics."""

from __future__ import annotations

import re

from symlink_cli.latex.math_commands import CHARACTERS
from symlink_cli.latex.patterns import GROUP, OPTION

SIUNITX = re.compile(
    rf"\\(?:(?:SI|qty)range{OPTION}?(?:{GROUP}){{3}}"
    rf"|(?:(?:SI|qty)(?:list|product)?|numrange){OPTION}?(?:{GROUP}){{2}}"
    rf"|(?:si|unit|ang|num(?:list|product)?){OPTION}?{GROUP})"
)


def _table(pairs: str) -> dict[str, str]:
    return {"\\" + name: symbol for name, symbol in (pair.split("=") for pair in pairs.split())}


_PREFIXES = _table(
    """atto=a femto=f pico=p nano=n micro=μ milli=m centi=c deci=d deca=da hecto=h kilo=k mega=M giga=G tera=T
    peta=P exa=E"""
)
_UNITS = _table(
    r"""metre=m meter=m gram=g kilogram=kg second=s ampere=A kelvin=K mole=mol candela=cd becquerel=Bq
    coulomb=C farad=F gray=Gy hertz=Hz henry=H joule=J katal=kat lumen=lm lux=lx newton=N ohm=Ω pascal=Pa
    radian=rad siemens=S sievert=Sv steradian=sr tesla=T volt=V watt=W weber=Wb degreeCelsius=°C celsius=°C
    degree=° arcminute=′ arcsecond=″ minute=min hour=h day=d year=yr hectare=ha litre=L liter=L tonne=t
    astronomicalunit=au parsec=pc bel=B decibel=dB neper=Np dalton=Da electronvolt=eV angstrom=Å barn=b
    atmosphere=atm calorie=cal byte=B percent=\% um=μm us=μs ug=μg ul=μL uA=μA uV=μV umol=μmol"""
)
_TIMES = r"\times "
_POWERS = {r"\square": "2", r"\cubic": "3", r"\squared": "2", r"\cubed": "3"}
_UNIT_TOKEN = re.compile(
    r"\\(?P<power>tothe|raiseto)\s*\{(?P<exponent>[^{}]*)\}|\\[A-Za-z]+(?![A-Za-z]|\s*\{)"
    r"|(?:[_^]\{?\\[A-Za-z]+|\\[A-Za-z]+(?=\s*\{)|\\[^A-Za-z]|[^\\\s.~]|(?<=\d)\.)+"
)
_EXPONENT = re.compile(r"(?<![A-Za-z\\])([\d.)]?)\s?[eEdD]\+?(-?\d+)")


def siunitx_math(match: re.Match[str]) -> str:
    r"""A match of `SIUNITX` as a formula: `\SI{9.8}{\metre\per\second}` gives `9.8\,\mathrm{m\,s^{-1}}`."""
    command, rest = re.split(rf"\b{OPTION}?(?=\s*\{{)", match[0].replace("$", ""), maxsplit=1)
    arguments = [group.strip()[1:-1] for group in re.findall(GROUP, rest)]
    if command == r"\ang":
        parts = zip(arguments[0].split(";"), "°′″", strict=False)
        return "".join(rf"{_number(part)}\text{{{sign}}}" for part, sign in parts if part)
    unit = "" if command.startswith(r"\num") else _unit(arguments.pop())
    numbers = r"\text{–}".join(_number(argument) for argument in arguments)
    return numbers + (r"\," if numbers and unit and unit != r"\mathrm{°}" else "") + unit


def _number(text: str) -> str:
    text = _EXPONENT.sub(lambda e: rf"{e[1]}{_TIMES if e[1] else ''}10^{{{e[2]}}}", text)
    return re.sub(r"(?<=[\d\s])x", lambda _: _TIMES, text).replace("+-", r"\pm ").replace(";", r",\ ")


def _unit(text: str) -> str:
    factors: list[tuple[str, str, str]] = []
    prefix = sign = power = ""
    for token in _UNIT_TOKEN.finditer(text):
        name = token[0]
        if name == r"\per":
            sign = "-"
        elif name in _PREFIXES:
            prefix = _PREFIXES[name]
        elif name in (r"\square", r"\cubic") or token["power"] == "raiseto":
            power = token["exponent"] or _POWERS.get(name, "")
        elif name in _POWERS or token["power"]:
            factors[-1:] = [(*last[:2], token["exponent"] or _POWERS.get(name, "")) for last in factors[-1:]]
        else:
            factors.append((prefix + _symbol(name), sign, power))
            prefix = sign = power = ""
    shown = [name + (f"^{{{sign}{power or 1}}}" if sign or power else "") for name, sign, power in factors]
    return r"\mathrm{" + r"\,".join(shown) + "}" if shown else ""


def _symbol(name: str) -> str:
    r"""Abbreviations such as `\km`, and units that the paper declares, stand for their own names."""
    is_name = name[0] == "\\" and name[1:].isalpha()
    return _UNITS.get(name) or CHARACTERS.get(name) or (name[1:] if is_name else name)
