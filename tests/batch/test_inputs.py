import io
import os
import random
from pathlib import Path

import pytest

from symlink_cli.batch.inputs import Inputs
from symlink_cli.batch.ledger import Ledger
from symlink_cli.batch.records import Outcome
from symlink_cli.errors import SymlinkError

PDF = b"%PDF-1.4"


def found(*paths, done=()):
    return list(Ledger(done).pending(Inputs(paths, Path("out"))))


def ids(*paths, **options):
    return [paper.id for paper in found(*paths, **options)]


def test_a_folder_holds_papers_of_every_kind(files):
    files.write(
        {
            "in/a.tex": files.tex(r"\input{macros} \includegraphics[width=1cm]{plot}"),
            "in/a.pdf": PDF,
            "in/macros.tex": rb"\def\x{x}",
            "in/plot.pdf": PDF,
            "in/scan.pdf": PDF,
            "in/README.txt": b"About these papers",
            "in/.hidden.tex": files.tex(),
            "in/2023/2301.00001v2.tar.gz": b"",
            "in/2023/b/main.tex": files.tex(),
            "in/2023/b/supplement.tex": files.tex(),
            "in/c/text/paper.tex": files.tex().decode().encode("utf-16"),
            "in/c/figures/one.pdf": PDF,
        }
    )
    assert ids("in") == ["a", "scan", "2301.00001v2", "2023/b", "c"]


@pytest.mark.parametrize("main", ["main.tex", "thesis.tex"])
def test_a_papers_own_folder_is_one_paper(files, main):
    files.write({f"p/{main}": files.tex(r"\input{parts/one}"), "p/parts/one.tex": b"x", "p/old.tex": b"y"})
    assert ids("p") == ["p"]


def test_notes_beside_a_manuscript_are_not_papers(files):
    files.write({"p/draft.tex": files.tex(), "p/draft.pdf": PDF, "p/todo.txt": b"Check $x$"})
    assert ids("p") == ["p"]


def test_a_manuscript_in_a_subfolder_owns_the_folders_that_it_draws_on(files):
    files.write({"p/text/draft.tex": files.tex(r"\input{setup}"), "p/common/macros.tex": b"x"})
    assert ids("p") == ["common", "text"]
    files.write({"p/text/setup.tex": rb"\input{../common/macros}"})
    assert ids("p") == ["p"]


def test_the_sections_and_figures_of_loose_documents_are_not_papers(files):
    main = files.tex(r"\input{sections/one} \includegraphics{figures/plot}")
    files.write({"p/main.tex": main, "p/extra.tex": files.tex(), "p/other/one.tex": files.tex()})
    files.write({"p/sections/one.tex": b"x", "p/figures/plot.pdf": PDF})
    assert ids("p") == ["extra", "main", "other"]


def test_every_sample_paper_is_one_paper_alone_and_among_the_others(shared):
    folders = sorted(path for path in (shared / "papers").iterdir() if path.is_dir())
    assert ids(*folders) == ids(shared / "papers") == [folder.name for folder in folders]


def test_loose_fragments_are_papers(files):
    files.write({"in/good.tex": files.tex(), "in/note.tex": b"Let $x$ be", "in/empty.tex": b""})
    assert ids("in") == ["empty", "good", "note"]


def test_the_output_folder_and_a_loop_of_links_are_not_entered(files):
    files.papers("2301.00001", "2301.00002")
    Path("out").mkdir()
    Path("papers/again").symlink_to(Path("papers").absolute())
    assert ids(".") == ["2301.00001", "2301.00002"]


def test_a_paper_named_twice_runs_once_and_namesakes_are_numbered(files):
    files.write({"a/main.tex": files.tex(), "b/main.tex": files.tex()})
    assert ids("a/main.tex", "b/main.tex", "b/../a/main.tex") == ["main", "main-2"]
    done = [Outcome("main-2", os.path.realpath("b/main.tex"), "ok")]
    assert ids("b/main.tex", "a/main.tex", done=done) == ["main"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_names_papers_from_its_own_folder(files, encoding):
    files.papers("é 1")
    Path("papers/list.txt").write_bytes("é 1.tex\r\n\r\n# a note\r\ngone.tex\r\n".encode(encoding))
    there, gone = found("papers/list.txt")
    assert (there.id, there.problem) == ("é 1", "")
    assert "No such file" in gone.problem


def test_a_list_may_come_on_standard_input_and_hold_arxiv_ids(files, monkeypatch):
    files.papers("a")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"papers/a.tex\narXiv:hep-th/9711200\n")))
    assert ids("-") == ["a", "hep-th/9711200"]


def test_prose_in_a_text_file_is_a_paper(files):
    files.write({"notes.txt": b"Let $m$ be the mass.\n.\n"})
    assert ids("notes.txt") == ["notes"]


def test_a_missing_path_is_refused_at_once(files):
    with pytest.raises(SymlinkError, match="cannot read nowhere"):
        Inputs(["nowhere"], Path("out"))


def test_bulk_files_give_arxiv_ids_once(files):
    bulk = files.tar({"0001/astro-ph0001001.gz": files.gz(), "0001/0704.0001.pdf": PDF})
    files.write({"in/arXiv_src_0001_001.tar": bulk, "in/copy.tar": bulk})
    files.write({"in/one.tar": files.tar({"main.tex": files.tex(), "plot.eps.gz": b""})})
    assert ids("in") == ["astro-ph/0001001", "0704.0001", "one"]


def test_a_bulk_file_cut_anywhere_never_loses_papers_in_silence(files):
    bulk = files.tar({f"2301.0000{n}.gz": bytes([n]) * 700 for n in range(1, 4)})
    for size in random.Random(0).sample(range(3 * 1536 + 512), 60):
        files.write({"bulk.tar": bulk[:size]})
        last = found("bulk.tar")[-1]
        assert not last.member or last.member.offset + last.member.size > size


def test_a_tar_cut_within_its_first_header_is_not_taken_for_text(tmp_path):
    (tmp_path / "bulk.tar").write_bytes(b"2301/2301.00001.gz")
    (paper,) = found(tmp_path / "bulk.tar")
    assert "truncated" in paper.problem
