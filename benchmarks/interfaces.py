"""Time every command and format, as a whole process and through the Python API with the models loaded.

    python benchmarks/interfaces.py PAPER BOOK

A one-paragraph file comes first. On the book only each command's first format and HTML run as processes.
"""

import argparse
import tempfile
import time
from functools import partial
from pathlib import Path

from timing import ONE_PARAGRAPH, time_command

from symlink_cli import api
from symlink_cli.formats import names

FORMATS = {
    "annotate": names.ANNOTATION_FORMATS,
    "glossary": names.GLOSSARY_FORMATS,
    "check": names.FINDING_FORMATS,
    "measure": names.MEASUREMENT_FORMATS,
}


def timed(function):
    start = time.perf_counter()
    result = function()
    return result, time.perf_counter() - start


def process_seconds(path, folder, *, every_format):
    seconds = {}
    for command, formats in FORMATS.items():
        for index, name in enumerate(formats):
            if every_format or index == 0 or (command, name) == ("annotate", "html"):
                output = ["--output", folder / f"{command}-{name}"] if name in ("brat", "measeval") else []
                arguments = [command, path, "--format", name, *output]
                seconds[command, name] = time_command(arguments, budget=0.1).seconds
    return seconds


def api_seconds(path, folder, linker, measurer):
    """What a call and its output take. Glossary and check start from the annotated paper, and add to it."""
    document, annotating = timed(partial(api.annotate, path, model=linker))
    glossary, building = timed(partial(api.glossary, document))
    findings, checking = timed(partial(api.check, document))
    measured, measuring = timed(partial(api.measure, path, model=measurer))
    stages = {
        "annotate": (annotating, partial(api.write_annotations, document, folder)),
        "glossary": (annotating + building, partial(api.render_glossary, glossary)),
        "check": (annotating + checking, partial(api.render_findings, findings)),
        "measure": (measuring, partial(api.write_measurements, measured, folder)),
    }
    return {
        (command, name): before + timed(partial(output, name))[1]
        for command, (before, output) in stages.items()
        for name in FORMATS[command]
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paper", type=Path)
    parser.add_argument("book", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        paragraph = folder / "paragraph.tex"
        paragraph.write_text(ONE_PARAGRAPH, encoding="utf-8")
        paths = (paragraph, arguments.paper, arguments.book)
        columns = [process_seconds(path, folder, every_format=path != arguments.book) for path in paths]
        models = api.load_model(), api.load_measure_model()
        api_seconds(paragraph, folder, *models)  # Pays for the imports.
        columns += [api_seconds(path, folder, *models) for path in paths]
    headers = [f"{way}: {path.stem}" for way in ("Command", "API") for path in paths]
    print(f"| Seconds | {' | '.join(headers)} |\n|---|{'--:|' * len(headers)}")
    for key in columns[0]:
        cells = [f"{column[key]:.2f}" if key in column else "" for column in columns]
        print(f"| `{' --format '.join(key)}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
