import json
from dataclasses import replace
from pathlib import Path

import pytest

from symlink_cli import api
from symlink_cli.document import Document, Entity, Paragraph, Relation


def defining(symbol, description, label="Direct"):
    text = f"Let ${symbol}$ be the {description}."
    entities = (Entity("T1", "SYMBOL", 5, 6), Entity("T2", "PRIMARY", 15, len(text) - 1))
    return Paragraph(symbol, text, entities=entities, relations=(Relation("R1", label, "T2", "T1"),))


MASS, HEAT, COUNT = (
    defining("m", "mass"),
    defining("T", "temperature"),
    defining("n", "number of nodes", "Count"),
)


@pytest.fixture(autouse=True)
def gold(tmp_path):
    for name, paragraph in {
        "physics-ann1_dev": MASS,
        "physics-ann2_dev": HEAT,
        "math.co-ann7": COUNT,
    }.items():
        api.write_annotations(Document(name, (paragraph,)), tmp_path / "gold", "semeval")


def scores(command, *options):
    return json.loads(command("eval", "-f", "json", *options).stdout)


@pytest.mark.parametrize("format", ["json", "semeval", "brat"])
def test_predictions_are_scored_by_label_and_domain(command, format):
    api.write_annotations(Document("a", (replace(COUNT, relations=()), HEAT, MASS)), "pred", format)
    result = scores(command, "--gold", "gold", "--pred", "pred")
    relations = result["relations"]
    assert relations["overlap"]["f1"] == relations["exact"]["f1"] == 0.8
    assert [relations["by_label"][label]["f1"] for label in ("Direct", "Count")] == [1, 0]
    assert {name: s["overlap"]["f1"] for name, s in relations["by_domain"].items()} == {
        "math.co": 0,
        "physics": 1,
    }
    assert (result["entities"]["strict"]["f1"], result["linked_entities"]["strict"]["f1"]) == (1, 0.8)
    assert result["confusion"]["Count"]["none"] == 1


def test_a_missing_prediction_counts_as_missed_with_a_warning(command):
    result = command("eval", "--gold", "gold", "--pred", "gold/math.co-ann7.json")
    assert result.stdout.splitlines()[2].split() == ["overlap", "100.00", "33.33", "50.00", "3", "1"]
    assert "2 gold paragraphs have no prediction" in result.stderr


def test_running_the_model_equals_scoring_its_saved_predictions(command):
    api.write_annotations(Document("a", (MASS, HEAT)), "brat", "brat")
    assert scores(command, "--gold", "brat")["relations"]["overlap"]["f1"] == 1
    command("annotate", "gold", "-f", "semeval", "-o", "pred.json")
    assert scores(command, "--gold", "gold") == scores(command, "--gold", "gold", "--pred", "pred.json")


def test_analyses_score_gold_entities_and_each_vote_threshold(command, bundled_model):
    result = scores(command, "--gold", "gold", "--analyses")
    assert result["on_gold_entities"]["by_label"]["Direct"]["recall"] == 1
    assert [row["votes"] for row in result["by_votes"]] == list(range(1, bundled_model.n_voters + 1))


def test_the_plot_is_the_same_every_time(command):
    pytest.importorskip("matplotlib", reason="needs the plot extra")
    for name in ("a.svg", "b.svg"):
        assert "Votes (overlap)" in command("eval", "--gold", "gold", "--plot", name).stdout
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--gold missing", "missing: no such file"),
        ("--gold gold --pred gold --analyses", "leave out --pred"),
        ("--gold gold --plot a.bmp", "--plot"),
        ("--gold gold/physics-ann1_dev.json --pred gold/math.co-ann7.json", "no paragraph of --pred"),
    ],
)
def test_refusals(command, options, message):
    assert message in command("eval", *options.split(), code=1).stderr


def test_the_development_set_scores_full_marks_against_itself(command, shared):
    folder = shared / "data" / "symlink" / "dev"
    result = scores(command, "--gold", folder, "--pred", folder)
    assert (result["n_paragraphs"], result["relations"]["exact"]["f1"]) == (270, 1)
    assert list(result["relations"]["by_domain"]) == ["cs.ai", "econ.th", "math.co", "physics.atom_ph"]
