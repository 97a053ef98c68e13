import gzip
import io
import random
import tarfile
import zipfile

import pytest

from symlink_cli.errors import SymlinkError
from symlink_cli.sources import NoSourceError, read_paper, read_paper_bytes


def paper(body, documentclass="article"):
    return f"\\documentclass{{{documentclass}}}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def as_tar(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


def as_tar_gz(files):
    return gzip.compress(as_tar(files))


def as_zip(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def text(document):
    return " | ".join(paragraph.text for paragraph in document.paragraphs)


@pytest.mark.parametrize("pack", [as_tar, as_tar_gz, as_zip])
def test_an_archive_is_told_by_its_content(pack):
    document = read_paper_bytes(pack({"./a.tex": paper(r"\input{s/b}"), "s/b.tex": "Text."}), "1234.5678")
    assert (document.name, text(document), document.files) == ("1234.5678", "Text.", ("a.tex", "s/b.tex"))
    assert document.warnings == ()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_encodings_and_line_ends_read_alike(encoding, newline):
    data = paper("Café % no\nau $x$\n\nlait").replace("\n", newline).encode(encoding)
    document = read_paper_bytes(data, "a.tex")
    assert text(document) == "Café au $x$ | lait"
    assert document.paragraphs[1].locate(0, 4).line == 6


def test_plain_text_has_no_comments():
    document = read_paper_bytes(b"50% of\r\n  $x$.\r\n\r\nNext", "notes.txt")
    assert text(document) == "50% of $x$. | Next"
    (formula,) = document.paragraphs[0].formulas
    assert document.paragraphs[0].locate(formula.body_start, formula.body_end) == ("notes.txt", 2, 11, 12)


def test_standard_input_includes_from_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"b.tex": "Text."}))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(rb"\input{b}")))
    assert text(read_paper("-")) == "Text."


@pytest.mark.parametrize(
    "files",
    [
        {"a.tex": paper("Yes"), "b.tex": "% \\documentclass{article}\nNo"},
        {"a.tex": paper(r"\subfile{main}"), "main.tex": paper("Yes", "subfiles")},
        {"a.tex": paper("Yes"), "figure.tex": paper("No", "standalone")},
        {"a.tex": paper("Yes"), "a.bbl": "", "main.tex": paper("No")},
        {"ms.tex": paper("Yes"), "paper.tex": paper("No"), "letter.tex": paper("No")},
        {"a.tex": r"\input{head}\begin{document}Yes\end{document}", "head.tex": r"\documentclass{article}"},
        {"fragment.tex": "Yes"},
        {"a.tex": paper("Yes"), "main.tex": paper("No"), "00README.XXX": "a.tex toplevelfile\n"},
        {"a.tex": paper("Yes"), "main.tex": paper("No"), "00README.XXX": "main.tex ignore\n"},
        {"a.tex": paper("Yes"), "main.tex": paper("No"), "00README.yaml": "sources:\n- filename: a.tex\n"},
    ],
)
def test_the_main_file_is_found(files, tmp_path):
    assert text(read_paper(write(tmp_path, files))) == "Yes"


def test_several_possible_main_files_are_listed(tmp_path):
    with pytest.raises(SymlinkError, match=r"several possible main files.*a\.tex, b\.tex"):
        read_paper(write(tmp_path, {"a.tex": paper("A"), "b.tex": paper("B")}))


def test_a_local_class_gives_definitions_and_nothing_else(tmp_path):
    journal = r"Banner \def\lr{\eta} \def\caption#1{Figure: #1} \renewenvironment{table}{[}{]}"
    files = {"a.tex": paper(r"$\lr$ \begin{table}\caption{C}\end{table}", "journal"), "journal.cls": journal}
    assert text(read_paper(write(tmp_path, files))) == r"$\eta$ | C"


def test_a_file_that_the_paper_writes_can_be_included(tmp_path):
    body = "\\begin{filecontents}{b.tex}\nText.\n\\end{filecontents}\\input{b}"
    assert text(read_paper(write(tmp_path, {"a.tex": paper(body)}))) == "Text."


def test_a_file_on_the_search_path_of_a_build_is_found_with_a_warning(tmp_path):
    document = read_paper(write(tmp_path, {"a.tex": paper(r"\input{b}"), "shared/b.tex": "Text."}))
    assert text(document) == "Text."
    assert "reading shared/b.tex" in document.warnings[0]


def test_an_include_may_climb_only_to_latex(tmp_path):
    body = f"A \\input{{../b}} \\input{{../c.txt}} \\input{{link}} \\input{{{tmp_path}/b.tex}}"
    write(tmp_path, {"paper/a.tex": paper(body), "b.tex": "B", "c.txt": "C"})
    (tmp_path / "paper/link.tex").symlink_to(tmp_path / "c.txt")
    document = read_paper(tmp_path / "paper/a.tex")
    assert text(document) == "A B"
    assert ["absolute path" in warning for warning in document.warnings] == [False, False, True]
    assert text(read_paper(tmp_path / "paper", confined=True)) == "A"


def test_nothing_in_an_archive_reaches_outside_it(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"b.tex": "B"}))
    data = as_tar({"a.tex": paper(r"A \input{b} \input{../c}"), "../c.tex": "C"})
    assert text(read_paper_bytes(data, "a.tar")) == "A"


@pytest.mark.parametrize(
    ("part", "warning"),
    [
        (r"B \input{a}", "b.tex:1: include cycle: a.tex"),
        (r"B \input{c}", "b.tex:1: included file not found: c"),
    ],
)
def test_a_bad_include_is_a_warning(part, warning, tmp_path):
    document = read_paper(write(tmp_path, {"a.tex": paper(r"A \input{b} C"), "b.tex": part}))
    assert text(document) == "A B C"
    assert document.warnings[0].startswith(warning)


@pytest.mark.parametrize(
    ("data", "error", "message"),
    [
        (b"%PDF-1.5\n", NoSourceError, "is a PDF"),
        (gzip.compress(b"%PDF-1.5\n"), NoSourceError, "is a PDF"),
        (random.Random(0).randbytes(999), NoSourceError, "is binary"),
        (as_zip({"figure.png": ""}), NoSourceError, "holds no .tex file"),
        (b"", SymlinkError, "is empty"),
        (paper("% nothing").encode(), SymlinkError, "is empty"),
        ("Text".encode("utf-16")[:-1], SymlinkError, "cut short"),
        (as_zip({"a.tex": "Text"})[:-30], SymlinkError, "truncated or damaged"),
        (as_tar_gz({"a.tex": "Text"})[:40], SymlinkError, "truncated or damaged"),
        (as_zip({"a.tex": "Text", "00README.json": "{"}), SymlinkError, "00README.json is not valid JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_cause(data, error, message):
    with pytest.raises(error, match=message):
        read_paper_bytes(data, "input")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SymlinkError, match=r"nothing\.tex: No such file"):
        read_paper(tmp_path / "nothing.tex")


@pytest.mark.parametrize("pack", [as_tar, as_tar_gz])
def test_a_truncated_archive_gives_what_is_readable(pack):
    data = pack({"a.tex": paper("Text."), "data.csv": random.Random(0).randbytes(50_000).hex()})[:20_000]
    document = read_paper_bytes(data, "a.tar.gz")
    assert text(document) == "Text."
    assert "truncated" in document.warnings[0]
    with pytest.raises(SymlinkError, match="truncated"):
        read_paper_bytes(data, "a.tar.gz", strict=True)


def test_a_truncated_gzip_of_one_file_gives_its_start():
    data = gzip.compress(paper("Text.\n\n" + random.Random(0).randbytes(5000).hex()).encode())
    document = read_paper_bytes(data[:2000], "a.gz")
    assert document.paragraphs[0].text == "Text."
    assert "truncated" in document.warnings[0]
