"""Commands of LaTeX and its packages that are plain macros: a specification of arguments and a body."""

from __future__ import annotations

from symlink_cli.latex.expansion.macros import Definition, xparse_parameters

_MACROS = {
    "@empty empty": ("", ""),
    "@gobble string typeout message show": ("m", ""),
    "@gobbletwo DeclareOption PackageWarning PackageInfo ClassWarning ClassInfo": ("mm", ""),
    "@firstofone AtBeginDocument AtEndPreamble AtEndOfPackage AfterPreamble expanded unexpanded": ("m", "#1"),
    "PackageError ClassError": ("mmm", ""),
    "subfix Hy@raisedlink": ("m", "#1"),
    "noexpand": ("", ""),
    "SetKwIF SetKwSwitch": ("mmmmmmmm", ""),
    "twocolumn": ("O{}", r"\par#1\par"),
    "backslashbox diagbox": ("omm", "#2 / #3"),
    "subsubsubsection": ("", r"\paragraph"),
    "@firstoftwo": ("mm", "#1"),
    "@secondoftwo": ("mm", "#2"),
    "@namedef csdef": ("m", r"\expandafter\def\csname#1\endcsname"),
    "csgdef": ("m", r"\expandafter\gdef\csname#1\endcsname"),
    "@nameuse csuse": ("m", r"\csname#1\endcsname"),
    "glslink glsdisp": ("omm", "#3"),
    "slash": ("", "/"),
    "enquote": ("sm", "``#2''"),
    "IEEEPARstart lettrine": ("omm", "#2#3"),
    "keywords": ("m", r"\par#1\par"),
    "epigraph": ("mm", r"\par#1\par#2\par"),
    "subcaptionbox": ("omoom", r"#5\subcaption{#2}"),
}

DEFINITIONS = {
    name: Definition(body, xparse_parameters(specification))
    for names, (specification, body) in _MACROS.items()
    for name in names.split()
}
