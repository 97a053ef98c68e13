"""The two pages. Each is one file that loads nothing and runs no script but its own."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from symlink_cli.document import Document
from symlink_cli.formats.html.blocks import render_blocks
from symlink_cli.formats.html.mathml import described, mathml
from symlink_cli.formats.html.prose import Mark
from symlink_cli.latex.readable import plain_text, readable, readable_math
from symlink_cli.notation.entries import Entry, Glossary, Undescribed
from symlink_cli.notation.selection import select

_TEMPLATES = Path(__file__).with_name("templates")
_CONTENTS_DEPTH = 2


def glossary_page(glossary: Glossary) -> str:
    """A table of the entries that can be searched and sorted."""
    alphabet = {entry.symbol: rank for rank, entry in enumerate(select(glossary, sort="alphabet").entries)}
    return _render("glossary", title=glossary.title or "Glossary", glossary=glossary, alphabet=alphabet)


def paper_page(document: Document, glossary: Glossary, marks: Iterable[Mark] = ()) -> str:
    """The paper beside its glossary. Each mark is highlighted, and shows its note on hover, focus or tap."""
    contents = [
        (index, len(paragraph.headings), plain_text(paragraph.text))
        for index, paragraph in enumerate(document.paragraphs)
        if paragraph.kind == "heading" and len(paragraph.headings) <= _CONTENTS_DEPTH
    ]
    return _render(
        "paper",
        title=glossary.title or document.name,
        document=document,
        glossary=glossary,
        meanings=[*glossary.entries, *glossary.undescribed],
        contents=contents,
        blocks=render_blocks(document, glossary, marks),
    )


def _render(page: str, **values: object) -> str:
    font = b64encode((_TEMPLATES / "math.woff2").read_bytes()).decode()
    style = _read("base.css") + _read(f"{page}.css")
    style += f"@font-face {{ font-family: SymlinkMath; src: url(data:font/woff2;base64,{font}); }}\n"
    script = _read("base.js") + _read(f"{page}.js")
    # MathML aligns its cells with style attributes, which can neither load nor run anything here.
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; "
        "style-src-attr 'unsafe-inline'; font-src data:; base-uri 'none'; form-action 'none'"
    )
    template = _environment().get_template(f"{page}.html")
    return template.render(policy=Markup(policy), style=Markup(style), script=Markup(script), **values)


def _read(name: str) -> str:
    return (_TEMPLATES / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        math=mathml,
        described=described,
        readable=readable,
        names=_names,
        keywords=_keywords,
        place=_place,
        position=_position,
        counted=_counted,
    )
    return environment


def _names(item: Entry | Undescribed) -> str:
    return "\t".join(dict.fromkeys([item.symbol, readable_math(item.symbol), *item.spellings]))


def _keywords(item: Entry | Undescribed) -> str:
    description = readable(item.description) if isinstance(item, Entry) else ""
    return f"{_names(item)} {description}".lower()


def _place(item: Entry | Undescribed) -> str:
    return f"{item.file}:{item.line}" if item.file else ""


def _position(entry: Entry) -> str:
    """What sorts entries in reading order."""
    return f"{entry.definition.paragraph} {entry.definition.start}" if entry.definition else _place(entry)


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
