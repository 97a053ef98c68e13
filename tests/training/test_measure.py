import itertools
import json

import numpy as np
import pytest

from symlink_cli import api
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.measeval import read_measeval, rows_of, tsv
from symlink_cli.measurements.marks import character_ids
from symlink_cli.measurements.records import Measurement, Phrase
from symlink_cli.networks.measure import load_network
from symlink_cli.runtime.folders import open_model
from symlink_cli.runtime.torch_backend import TorchBackend
from symlink_cli.scoring.measeval import score_measurer


@pytest.fixture(scope="module")
def labels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("measeval")
    for at, (noun, unit) in enumerate(itertools.product(("mass", "speed", "width"), ("m", "g"))):
        text = f"Then the symbol {noun} grows {at + 2} {unit} and grows."
        words = (f"{at + 2} {unit}", "symbol", noun)
        quantity, entity, property = (Phrase(text.index(w), text.index(w) + len(w), w) for w in words)
        found = Measurement(quantity=quantity, unit=unit, entity=entity, property=property)
        (folder / f"a-{at}.txt").write_text(text)
        (folder / f"a-{at}.tsv").write_text(tsv(f"a-{at}", rows_of([found])))
    return folder


# An adapter is stored without graphs, which take long to trace.
@pytest.mark.parametrize(("recipe", "steps", "rank"), [("default", 30, 4), ("paper", 25, None)])
def test_a_recipe_learns_its_labels(labels, scibert_layout, tmp_path, recipe, steps, rank):
    options = {"recipe": recipe, "encoder": scibert_layout, "max_steps": steps, "learning_rate": 1e-2}
    options |= {"lora_rank": rank, "teacher": "measure", "unlabelled": [labels / "a-0.txt"]} if rank else {}
    api.train("measure", train=labels, output=tmp_path, eval_every=steps, **options)
    assert json.loads((tmp_path / "symlink.json").read_text())["recipe"] == recipe
    assert score_measurer(api.load_measure_model(tmp_path), read_measeval(labels)).overall.overlap_f1 > 0.8


def test_the_exported_unit_tagger_is_the_trained_one():
    examples = [{"ids": character_ids(text)} for text in ("5", "about 3.5 Rp", "10–20 passages")]
    exported = api.load_measure_model().backend_for(0).run("unit", examples)
    trained = TorchBackend(load_network(open_model("measure"))).run("unit", examples)
    for (ours,), (theirs,) in zip(exported, trained, strict=True):
        np.testing.assert_allclose(ours, theirs[: len(ours)], atol=1e-3)


def test_training_leaves_out_the_dev_set(labels, tmp_path):
    with pytest.raises(SymlinkError, match="no quantity outside the dev set"):
        api.train("measure", train=labels, dev=labels, output=tmp_path)
