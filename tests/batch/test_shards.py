import json
import random
import shutil
from pathlib import Path

import pytest

from symlink_cli.batch import shards as module
from symlink_cli.batch.papers import paper_at
from symlink_cli.batch.records import ok_record
from symlink_cli.batch.shards import MANIFEST, open_shards
from symlink_cli.errors import SymlinkError

OUT = Path("out")
FIXTURE = Path(__file__).parent / "corpus-v1"


def record(name):
    return ok_record(paper_at(Path(name), name), {"title": "Line\u2028break é"})


def add(*names, format="jsonl", **options):
    """The ids that the folder holds afterwards."""
    with open_shards(OUT, {"format": format, **options}) as shards:
        for name in names:
            shards.add(record(name))
        shards.seal()
        return [outcome.id for outcome in shards.outcomes()]


@pytest.mark.parametrize("format", ["jsonl", "parquet"])
def test_shards_fill_in_turn_and_records_can_be_taken_out(files, monkeypatch, format):
    monkeypatch.setattr(module, "SHARD_RECORDS", 2)
    assert add("b", "a", "c", format=format) == ["a", "b", "c"]
    with open_shards(OUT, {"format": format}) as shards:
        shards.remove({record(name).outcome.source for name in "ac"})
    assert add("d", format=format) == ["b", "d"]
    assert sorted(path.name for path in OUT.glob("part-*")) == [f"part-0000{n}.{format}" for n in (0, 1)]


def test_a_journal_cut_anywhere_keeps_exactly_its_whole_records(files):
    journal = b"".join(record(name).line for name in "abc")
    for size in [0, len(journal), len(journal) - 1, *random.Random(0).sample(range(len(journal)), 10)]:
        shutil.rmtree(OUT, ignore_errors=True)
        add()
        (OUT / "part-00000.journal").write_bytes(journal[:size])
        assert add("d") == [*"abc"[: journal[:size].count(b"\n")], "d"]


def test_a_crash_between_writing_a_shard_and_dropping_its_journal_doubles_nothing(files):
    add("a")
    (OUT / "part-00000.journal").write_bytes(record("a").line)
    (OUT / ".symlink-0123.tmp").write_bytes(b"half a shard")
    assert add() == ["a"]
    assert {path.name for path in OUT.iterdir()} - {".lock"} == {MANIFEST, "part-00000.jsonl"}


def test_a_name_that_is_not_utf8_reads_back_equal(files):
    written = record("caf\udce9")
    with open_shards(OUT, {"format": "jsonl"}) as shards:
        shards.add(written)
        shards.seal()
        assert list(shards.outcomes()) == [written.outcome]


def test_two_runs_cannot_share_a_folder(files):
    with open_shards(OUT, {"format": "jsonl"}), pytest.raises(SymlinkError, match="another run"):
        add()


def test_other_options_are_refused_once_there_are_records(files):
    add(votes=9)
    add("a", votes=1)
    with pytest.raises(SymlinkError, match="--votes was 1 and is now 2"):
        add(votes=2)


def test_another_programs_files_are_left_alone(files):
    files.write({"out/part-00000.jsonl": b"{}\n"})
    with pytest.raises(SymlinkError, match="choose another --output"):
        add()


@pytest.mark.parametrize("format", ["jsonl", "parquet"])
def test_a_damaged_shard_is_named(files, format):
    add("a", format=format)
    (OUT / f"part-00000.{format}").write_bytes(b"rubbish")
    with pytest.raises(SymlinkError, match=r"part-00000\.\w+ is damaged"):
        add(format=format)


def test_version_1_opens_and_a_newer_version_is_refused(files):
    shutil.copytree(FIXTURE, OUT)
    manifest = json.loads((OUT / MANIFEST).read_text())
    assert add("new", **manifest["options"]) == ["ball", "empty", "scan", "new"]
    (OUT / MANIFEST).write_text(json.dumps({**manifest, "schema_version": 2}))
    with pytest.raises(SymlinkError, match="written by a newer symlink"):
        add(**manifest["options"])
