import subprocess
import sys
from dataclasses import replace

import pytest

from symlink_cli.document import Paragraph
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.labels import read_labelled
from symlink_cli.latex.delimiters import find_formulas
from symlink_cli.linking.loading import load_linker
from symlink_cli.runtime.folders import open_model
from symlink_cli.scoring.links import score_links
from symlink_cli.training.generated import generate_paragraphs


@pytest.fixture(scope="module")
def linker():
    return load_linker(device="cpu")


def paragraph(text):
    return Paragraph("p", text, formulas=find_formulas(text))


def links(linked, label="Direct"):
    words = {entity.id: linked.text[entity.start : entity.end] for entity in linked.entities}
    return {(words[link.arg1], words[link.arg0]) for link in linked.relations if link.label == label}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            r"Let $\hat{\mathbf{v}}_{i}$ be the estimated velocity.",
            {(r"\hat{\mathbf{v}}_{i}", "estimated velocity")},
        ),
        ("Here $a$ and $b$ are the width and the depth, respectively.", {("a", "width"), ("b", "depth")}),
        (r"The kinetic energy is \[ K = \frac{1}{2} m v^2. \]", {("K", "kinetic energy")}),
        (
            r"Here $\rho$, $u$, and $p$ denote the density, velocity, and pressure, respectively.",
            {(r"\rho", "density"), ("u", "velocity"), ("p", "pressure")},
        ),
        ("Here T is the temperature.", {("T", "temperature")}),
        ("The errors stay below $10^{-8}$ in all runs.", set()),
        ("", set()),
    ],
)
def test_symbols_are_linked_to_their_descriptions(linker, text, expected):
    assert links(linker.link([paragraph(text)])[0]) == expected


def test_a_repeat_is_linked_whatever_its_spelling(linker):
    (linked,) = linker.link([paragraph("Let $x_i$ be the position. Then $x_{i}$ is bounded.")])
    assert links(linked, "Corefer-Symbol") == {("x_i", "x_{i}")}


@pytest.mark.parametrize("filler", ["Now $u$ grows. ", "and so $u$ grows, "])
def test_a_long_paragraph_is_read_to_its_end(linker, filler):
    (linked,) = linker.link([paragraph(filler * 300 + "where $T$ is the temperature.")])
    assert ("T", "temperature") in links(linked)


def test_a_result_does_not_depend_on_its_neighbours(linker):
    paragraphs = generate_paragraphs(20, seed=99)
    assert linker.link(paragraphs) == [linker.link([one])[0] for one in paragraphs]


def test_given_entities_are_kept_and_linked(linker):
    gold = generate_paragraphs(20, seed=98)
    linked = linker.link_entities([replace(one, relations=()) for one in gold])
    for before, after in zip(gold, linked, strict=True):
        assert {(e.start, e.end) for e in before.entities} == {(e.start, e.end) for e in after.entities}
    assert score_links(gold, linked).by_label["Direct"].f1 > 0.8


def test_more_votes_keep_no_more_descriptions(linker):
    paragraphs = generate_paragraphs(20, seed=97)
    for loose, strict in zip(*(linker.with_votes(votes).link(paragraphs) for votes in (1, 3)), strict=True):
        assert links(strict) <= links(loose)
    with pytest.raises(SymlinkError, match="--votes must be from 1 to 3"):
        linker.with_votes(4)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_torch_and_onnx_runtime_agree(linker, device):
    import torch

    from symlink_cli.networks.joint import JointNetwork
    from symlink_cli.runtime.torch_backend import TorchBackend

    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    backend = TorchBackend(JointNetwork.load(open_model("joint")).to(device))
    paragraphs = generate_paragraphs(60, seed=96)
    on_torch = replace(linker, backend_for=lambda _: backend).link(paragraphs)
    assert score_links(linker.link(paragraphs), on_torch).exact.f1 > 0.95


def test_the_cpu_path_does_not_import_torch():
    program = (
        "import sys; from symlink_cli import api; api.glossary('examples');"
        "sys.exit('torch' in sys.modules or 'transformers' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_the_bundled_model_holds_its_dev_scores(linker, shared):
    gold = read_labelled(shared / "data/symlink/dev")
    scores = score_links(gold, linker.link(gold))
    assert scores.overlap.f1 >= 0.42
    assert scores.by_label["Direct"].f1 >= 0.55
