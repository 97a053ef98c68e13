import random
import string
from dataclasses import replace

import huggingface_hub
import numpy as np
import pytest
from tokenizers import BertWordPieceTokenizer

from symlink_cli.document import Entity, Paragraph
from symlink_cli.latex.delimiters import find_formulas
from symlink_cli.linking.loading import load_linker
from symlink_cli.linking.pipeline import open_part
from symlink_cli.linking.pipeline_entities import EntityFinder, EntitySettings, ask, decode_spans
from symlink_cli.linking.pipeline_pairs import LABELS, MARKERS, PairSettings, entity_pairs, mark
from symlink_cli.linking.pipeline_relations import RelationVoters
from symlink_cli.linking.pipeline_text import whole_window
from symlink_cli.runtime.folders import open_model
from symlink_cli.runtime.vocabulary import Vocabulary
from symlink_cli.runtime.windows import N_FLAGS

PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "symbol", "description", "ordered", "mass", "max"]
PIECES += [*string.ascii_lowercase, *string.digits, *string.punctuation]
VOCABULARY = Vocabulary(BertWordPieceTokenizer({piece: at for at, piece in enumerate(PIECES)})._tokenizer)


def labelled(text, symbols="xy", descriptions=("mass",)):
    """A paragraph in which those words are entities."""
    entities, start = [], 0
    for word in text.split(" "):
        if word in (*symbols, *descriptions):
            label = "PRIMARY" if word in descriptions else "SYMBOL"
            entities.append(Entity(f"T{len(entities) + 1}", label, start, start + len(word)))
        start += len(word) + 1
    return Paragraph("p", text, entities=tuple(entities))


def spelled(inputs):
    markers = [dict(zip(row[N_FLAGS:], MARKERS, strict=True)).get(1) for row in inputs["features"]]
    return " ".join(marker or PIECES[piece] for marker, piece in zip(markers, inputs["ids"], strict=True))


def marked(paragraph, **options):
    settings = PairSettings(**options)
    return [
        spelled(mark(pair, VOCABULARY, settings)) for pair in entity_pairs(paragraph, VOCABULARY, settings)
    ]


@pytest.mark.parametrize(
    ("reading", "expected"),
    [("plain", "$ 2xY _ { max } $"), ("symbols", "$ 2 x Y _ { max } $"), ("compact", "2 x Y max")],
)
def test_the_symbol_tokenizer_cuts_at_capitals_and_digits(reading, expected):
    text = "$2xY_{max}$"
    window = whole_window(Paragraph("p", text, formulas=find_formulas(text)), VOCABULARY, reading)
    tokens = [text[start:end] for start, end in zip(window.starts[1:-1], window.ends[1:-1], strict=True)]
    assert tokens == expected.split()


def test_each_type_has_its_question():
    questions = ask(Paragraph("p", "mass x"), VOCABULARY, EntitySettings())
    assert [" ".join(PIECES[piece] for piece in question.window.ids) for question in questions] == [
        f"[CLS] {word} [SEP] mass x [SEP]" for word in ("symbol", "description", "ordered")
    ]


def test_spans_may_nest_unless_a_threshold_pools_them():
    edges, logits = np.array([[1, 1], [1, 3], [5, 6]]), np.array([[3, 1, 3], [3, 2, 3], [3, 3, -2]])
    assert [span[:2] for span in decode_spans("SYMBOL", edges, logits, None)] == [(1, 1), (1, 3)]
    assert [span[:2] for span in decode_spans("SYMBOL", edges, logits, 0.25)] == [(1, 3), (5, 6)]


class FindsX:
    """Answers the question for symbols with every x."""

    def run(self, method, examples):
        if method == "matches":
            return [(np.where(e["edges"][:, 0] == e["edges"][:, 1], 9.0, -9.0),) for e in examples]
        hits = [(e["ids"] == PIECES.index("x")) & (e["ids"][1] == PIECES.index("symbol")) for e in examples]
        return [(hit, np.where(hit, 9.0, -9.0)[:, None].repeat(2, 1)) for hit in hits]


@pytest.mark.parametrize("seed", range(10))
def test_sliding_windows_find_every_entity_once(seed):
    rng = random.Random(seed)
    gold = labelled(" ".join(rng.choices("xabc", k=rng.randrange(200))))
    settings = EntitySettings(max_pieces=rng.randrange(16, 80))
    assert all(len(question.window) <= settings.max_pieces for question in ask(gold, VOCABULARY, settings))
    assert EntityFinder(FindsX(), VOCABULARY, settings).find([replace(gold, entities=())]) == [gold]


def test_markers_tell_the_types():
    assert marked(labelled("a mass b x c")) == ["[CLS] a <P> mass </P> b <S> x </S> c [SEP]"]


def test_a_short_context_leaves_a_gap():
    assert marked(labelled("a b x c d e f y g h"), context=1) == [
        "[CLS] b <S> x </S> c <GAP> f <S> y </S> g [SEP]"
    ]


def test_which_entities_are_paired():
    def pairs(**options):
        found = entity_pairs(labelled("mass x y a b c d e f g x x"), VOCABULARY, PairSettings(**options))
        return {pair.left.entity.id[1] + pair.right.entity.id[1] for pair in found}

    assert len(pairs()) == 10
    assert pairs(max_pieces=16) == {"12", "13", "23", "34", "45"}
    assert pairs(max_distance=0) == {"12", "23", "45"}
    assert pairs(max_distance=0, repeats_only=True) == {"12", "24", "45"}


def test_nested_and_ordered_entities_are_not_paired():
    entities = (Entity("T1", "PRIMARY", 0, 6), Entity("T2", "SYMBOL", 5, 6), Entity("T3", "ORDERED", 7, 8))
    assert marked(Paragraph("p", "mass x y", entities=entities)) == []


@pytest.mark.parametrize("seed", range(10))
def test_a_marked_pair_fits_its_window_and_pools_its_entities(seed):
    rng = random.Random(seed)
    paragraph = labelled(" ".join(["x", *rng.choices("xyabcdefgh", k=60), "x"]))
    context = rng.choice([None, 0, 3, 50])
    settings = PairSettings(max_pieces=rng.randrange(16, 50), context=context, repeats_only=seed % 2 == 0)
    pairs = entity_pairs(paragraph, VOCABULARY, settings)
    assert pairs
    for pair in pairs:
        inputs = mark(pair, VOCABULARY, settings)
        assert len(inputs["ids"]) <= settings.max_pieces
        pooled = [PIECES[int(piece)] for piece in inputs["ids"] @ inputs["pooling"]]
        assert pooled == [paragraph.text[place.entity.start] for place in (pair.left, pair.right)]


class Says:
    def __init__(self, label):
        self.probabilities = np.array([0.9 if other == label else 0.025 for other in LABELS])
        self.n_asked = 0

    def run(self, method, examples):
        self.n_asked += len(examples)
        return [(self.probabilities,)] * len(examples)


def related(text, voters, votes):
    (paragraph,) = RelationVoters(voters, VOCABULARY, PairSettings()).relate([labelled(text)], votes)
    return [(link.label, link.arg0, link.arg1) for link in paragraph.relations]


def test_direction_follows_from_the_types():
    assert related("mass x", [Says("Direct")], 1) == [("Direct", "T1", "T2")]
    assert related("x mass", [Says("Count")], 1) == [("Count", "T2", "T1")]
    assert related("x x", [Says("Corefer-Symbol")], 1) == [("Corefer-Symbol", "T2", "T1")]
    assert related("x y", [Says("Direct")], 1) == []


@pytest.mark.parametrize(("votes", "n_links", "n_asked"), [(1, 1, 1), (2, 1, 1), (3, 0, 0)])
def test_a_link_needs_its_votes_and_a_lost_vote_ends_early(votes, n_links, n_asked):
    voters = [Says(None), Says("Direct"), Says("Direct")]
    assert len(related("mass x", voters, votes)) == n_links
    assert voters[-1].n_asked == n_asked


def test_the_bundled_pipeline_links_a_definition(monkeypatch):
    base = open_part(open_model("paper"), "ner").config["encoder"]["base"]
    if not huggingface_hub.try_to_load_from_cache(base, "model.safetensors"):
        pytest.skip(f"needs {base} in the Hugging Face cache")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    text = "Let $m$ be the mass. Then $m$ is positive."
    linker = load_linker("paper", device="cpu")
    (linked,) = linker.link([Paragraph("p", text, formulas=find_formulas(text))])
    words = {entity.id: text[entity.start : entity.end] for entity in linked.entities}
    assert ("Direct", "mass", "m") in {
        (link.label, words[link.arg0], words[link.arg1]) for link in linked.relations
    }
    assert linker.n_voters == 3
