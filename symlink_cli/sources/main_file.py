"""Choose the file, or files, with which a paper begins."""

from __future__ import annotations

import json
import posixpath
import re

from symlink_cli.errors import SymlinkError
from symlink_cli.latex.source_file import SourceFile
from symlink_cli.sources.suffixes import TEX_SUFFIXES
from symlink_cli.sources.text import NoSourceError
from symlink_cli.sources.trees import TooMuchText, Tree

_CLASS = re.compile(r"\\document(?:class|style)[\s\0]*(?:\[[^\]]{0,2000}\][\s\0]*)?\{([^{}]*)\}")
_BEGIN = re.compile(r"\\begin\s*\{document\}")
_INCLUDE = re.compile(
    r"\\(?:input|include|subfile|includestandalone|(?:sub)?import\*?\s*\{([^{}]*)\})(?![a-zA-Z])"
    r"\s*(?:\{([^{}]*)\}|([^\s\0{}\\]+))"
)
_PART_CLASSES = ("standalone", "subfiles")
MAIN_STEMS = ("main", "ms", "paper")
_MAX_LISTED = 10


def main_files(tree: Tree, name: str) -> list[SourceFile]:
    """Those that arXiv's `00README` names, or else the one document that nothing includes."""
    usages = _readme_usages(tree)
    named = [tree.open(posixpath.normpath(file)) for file, usage in usages.items() if usage == "toplevel"]
    if any(named):
        return [file for file in named if file]
    files = _tex_files(tree, name, {file for file, usage in usages.items() if usage == "ignore"})
    includes = {file.name: _included_names(file) for file in files}
    included = {other for file, others in includes.items() for other in others if other != file}
    classes = {file.name: match[1].strip() for file in files if (match := _CLASS.search(file.text))}
    # The class may be named in an included preamble.
    documents = [
        file
        for file in files
        if file.name in classes or _BEGIN.search(file.text) or not includes[file.name].isdisjoint(classes)
    ]
    candidates = documents or files
    for keep in (
        lambda file: file.name not in included,
        lambda file: _BEGIN.search(file.text) is not None,
        lambda file: classes.get(file.name) not in _PART_CLASSES,
        lambda file: posixpath.splitext(file.name)[0] + ".bbl" in tree.names,
        *(lambda file, stem=stem: _stem(file.name) == stem for stem in MAIN_STEMS),
        lambda file: "/" not in file.name,
    ):
        candidates = list(filter(keep, candidates)) or candidates
    if len(candidates) > 1:
        listed = ", ".join(file.name for file in candidates[:_MAX_LISTED])
        more = ", ..." if len(candidates) > _MAX_LISTED else ""
        raise SymlinkError(f"{name} has several possible main files; name one of them: {listed}{more}")
    return candidates


def _stem(name: str) -> str:
    return posixpath.splitext(posixpath.basename(name))[0].lower()


def _tex_files(tree: Tree, name: str, ignored: set[str]) -> list[SourceFile]:
    files = []
    refusal: SymlinkError = NoSourceError(f"{name} holds no .tex file")
    for member in tree.names:
        if member.lower().endswith(TEX_SUFFIXES) and member not in ignored:
            try:
                files.append(tree.open(member))
            except TooMuchText:
                raise
            except SymlinkError as error:
                refusal = type(error)(f"{name}: {error}")
    if not any(files):
        raise refusal
    return [file for file in files if file]


def _included_names(file: SourceFile) -> set[str]:
    names = set()
    for folder, braced, bare in _INCLUDE.findall(file.text):
        for base in ("", posixpath.dirname(file.name)):
            path = posixpath.normpath(posixpath.join(base, folder, (braced or bare).strip()))
            names |= {path, path + ".tex"}
    return names


def _readme_usages(tree: Tree) -> dict[str, str]:
    """What arXiv is told to do with each file: `toplevel`, `ignore` or something else."""
    for name in ("00README.json", "00README.yaml", "00README.yml"):
        if file := tree.open(name):
            sources = _parse(file).get("sources")
            return {
                str(source["filename"]): str(source.get("usage") or "toplevel")
                for source in (sources if isinstance(sources, list) else ())
                if isinstance(source, dict) and "filename" in source
                if source.get("usage") or str(source["filename"]).lower().endswith(TEX_SUFFIXES)
            }
    file = tree.open("00README.XXX")
    rows = (line.split() for line in file.typed.splitlines()) if file else ()
    return {row[0]: row[1].removesuffix("file") for row in rows if len(row) == 2}


def _parse(file: SourceFile) -> dict[str, object]:
    if file.name.endswith(".json"):
        try:
            content = json.loads(file.typed)
        except (ValueError, RecursionError) as error:
            raise SymlinkError(f"{file.name} is not valid JSON: {error}") from error
    else:
        import yaml

        try:
            content = yaml.load(file.typed, yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError) as error:
            raise SymlinkError(f"{file.name} is not valid YAML: {' '.join(str(error).split())}") from error
    return content if isinstance(content, dict) else {}
