"""BRAT, corpus JSON and `annotate` JSON, as people correct them."""

import json
import random
from dataclasses import replace
from itertools import combinations_with_replacement

import pytest
from pybrat.parser import BratParser

from symlink_cli import api
from symlink_cli.document import Document, Entity, Paragraph, Relation
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.labels import read_labelled, read_labelled_files

MASS = Paragraph(
    "p1",
    "Let $m$ be the mass.",
    entities=(Entity("T1", "SYMBOL", 5, 6), Entity("T2", "PRIMARY", 15, 19)),
    relations=(Relation("R1", "Direct", "T2", "T1"),),
)


def links(paragraphs):
    def words(paragraph, name):
        entity = next(entity for entity in paragraph.entities if entity.id == name)
        return paragraph.text[entity.start : entity.end].split()

    return [(r.label, words(p, r.arg0), words(p, r.arg1)) for p in paragraphs for r in p.relations]


def random_paragraph(rng, name):
    gaps = [" ", " ", "\n", "\t", "\r\n", "\n\n", "\u2028"]
    text, spans = "", []
    for word in rng.choices(["mass", "ρ", "𝔼", r"\hat{x}", "é"], k=8):
        text += rng.choice(gaps)
        spans.append((len(text), len(text) + len(word)))
        text += word
    ends = rng.sample(list(combinations_with_replacement(spans, 2)), 4)
    entities = tuple(Entity(f"e{i}", "PRIMARY", first[0], last[1]) for i, (first, last) in enumerate(ends))
    relations = tuple(Relation(f"r{i}", "Corefer-Description", f"e{i}", f"e{i + 1}") for i in range(3))
    return Paragraph(name, text + rng.choice(["", "\n"]), entities=entities, relations=relations)


@pytest.mark.parametrize("seed", range(10))
def test_every_format_reads_back_what_it_wrote(seed, tmp_path):
    rng = random.Random(seed)
    document = Document("a", tuple(random_paragraph(rng, f"p{i}") for i in range(3)))
    for format in ("json", "semeval", "brat"):
        api.write_annotations(document, tmp_path / format, format)
        assert links(read_labelled(tmp_path / format)) == links(document.paragraphs), format


@pytest.mark.parametrize("seed", range(10))
def test_pybrat_finds_each_mention_at_its_offsets(seed, tmp_path):
    rng = random.Random(seed)
    api.write_annotations(
        Document("a", (random_paragraph(rng, "a"), random_paragraph(rng, "b"))), tmp_path, "brat"
    )
    (example,) = BratParser(error="raise").parse(tmp_path)
    assert (len(example.entities), len(example.relations)) == (8, 6)
    for entity in example.entities:
        assert " ".join(example.text[span.start : span.end] for span in entity.spans) == entity.mention
    assert b"\r" not in (tmp_path / "a.txt").read_bytes()
    assert "<OVERLAP>" in (tmp_path / "annotation.conf").read_text()


def write_brat(folder, text, annotations):
    (folder / "a.txt").write_bytes(text.encode())
    (folder / "a.ann").write_bytes(annotations.encode())
    return folder


@pytest.mark.parametrize("start", [3, 5])
def test_brat_offsets_may_count_carriage_returns_or_not(tmp_path, start):
    annotations = f"T1\tPRIMARY {start} {start + 4}\tmass\r\n#1\tAnnotatorNotes T1\tsure\r\n"
    _, paragraph = read_labelled(write_brat(tmp_path, "a\r\n\r\nmass", annotations))
    assert paragraph.entities == (Entity("T1", "PRIMARY", 0, 4),)


def test_a_brat_link_across_a_blank_line_joins_the_paragraphs(tmp_path):
    annotations = "T1\tSYMBOL 0 1\tm\nT2\tPRIMARY 3 7\tmass\nR1\tDirect Arg1:T2 Arg2:T1\n"
    paragraphs = read_labelled(write_brat(tmp_path, "m\n\nmass\n\nend\n", annotations))
    assert [paragraph.text for paragraph in paragraphs] == ["m\n\nmass", "end"]


def test_all_faults_of_a_brat_file_are_listed_at_once(tmp_path):
    annotations = "T1\tSYMBOL 0 1\tq\nT2\tThing 2 6\tmass\nR1\tDirect Arg1:T9 Arg2:T1\nT3 SYMBOL\n"
    with pytest.raises(SymlinkError) as error:
        read_labelled(write_brat(tmp_path, "m mass", annotations))
    faults = [
        "T1: its text is 'q'",
        "line 4: not an entity",
        "T2: unknown label",
        "R1: there is no entity T9",
    ]
    for fault, line in zip(faults, str(error.value).splitlines(), strict=True):
        assert f"a.ann: {fault}" in line


@pytest.mark.parametrize(
    ("part", "change", "message"),
    [
        ("entities", {"text": "the mass"}, "T2: its text is 'the mass'.*set start to 11 and end to 19"),
        ("entities", {"end": 99}, "T2: 15:99 is not a span"),
        ("entities", {"start": "15"}, r"Expected `int`.*entities\[1\].start"),
        ("entities", {"id": "T1"}, "2 entities have this id"),
        ("entities", {"label": "primary"}, "unknown label 'primary'"),
        ("relations", {"arg0": "T7"}, "paragraph p1: R1: there is no entity T7"),
        ("relations", {"arg0": "T1", "arg1": "T2"}, "Direct runs from the description"),
        ("relations", {"confidence": 80}, "not from 0 to 1"),
    ],
)
def test_a_slip_in_corrected_annotations_is_named(tmp_path, part, change, message):
    record = json.loads(api.render_annotations(Document("a", (MASS,))))
    record["paragraphs"][0][part][-1] |= change
    (tmp_path / "a.json").write_text(json.dumps(record))
    with pytest.raises(SymlinkError, match=message):
        api.read(tmp_path / "a.json")


def test_a_repeated_key_is_not_silently_dropped(tmp_path):
    (tmp_path / "a.json").write_text('{"p": {"text": "a"}, "p": {"text": "b"}}')
    with pytest.raises(SymlinkError, match="'p' stands twice"):
        read_labelled(tmp_path)


def test_corpus_offsets_are_trusted_over_the_text_of_an_entity(tmp_path):
    record = json.loads(api.render_annotations(Document("a", (MASS,)), "semeval"))
    record["p1"]["entity"]["T2"]["text"] = "9999999997"
    (tmp_path / "a.json").write_text(json.dumps(record))
    assert [replace(paragraph, formulas=()) for paragraph in read_labelled(tmp_path)] == [MASS]


def test_files_of_one_name_are_told_apart_and_hidden_ones_passed_over(tmp_path):
    with pytest.raises(SymlinkError, match="no labels here"):
        read_labelled(tmp_path)
    for folder in ("x", "y", ".ipynb_checkpoints"):
        api.write_annotations(Document("a", (MASS,)), tmp_path / folder)
    assert list(read_labelled_files(tmp_path)) == ["x/a.json", "y/a.json"]
