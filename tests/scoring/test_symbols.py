import random
from itertools import permutations

import pytest
from nervaluate import Evaluator

from symlink_cli.document import ENTITY_LABELS, Entity, Paragraph, Relation
from symlink_cli.scoring.entities import score_entities
from symlink_cli.scoring.links import confuse_links, score_links
from symlink_cli.scoring.symbols import align, score_symbols


def linked(*links):
    """A paragraph from triples of a label and two spans."""
    spans = {span for _, *ends in links for span in ends}
    return Paragraph(
        "p",
        "x" * 40,
        entities=tuple(Entity(str(span), "SYMBOL", *span) for span in sorted(spans)),
        relations=tuple(Relation(f"R{i}", label, str(a), str(b)) for i, (label, a, b) in enumerate(links)),
    )


def marked(*entities):
    return Paragraph("p", "x" * 40, entities=tuple(Entity(f"T{i}", *e) for i, e in enumerate(entities)))


A, B, C = (0, 4), (10, 12), (20, 22)


@pytest.mark.parametrize(
    ("gold", "predicted", "overlap", "exact"),
    [
        (("Direct", A, B), ("Direct", A, B), 1, 1),
        (("Direct", A, B), ("Direct", (3, 6), B), 1, 0),
        (("Direct", A, B), ("Direct", (4, 6), B), 0, 0),
        (("Direct", A, B), ("Count", A, B), 0, 0),
        (("Direct", A, B), ("Direct", B, A), 0, 0),
        (("Corefer-Symbol", A, B), ("Corefer-Symbol", B, A), 1, 1),
    ],
)
def test_what_counts_as_a_match(gold, predicted, overlap, exact):
    scores = score_links([linked(gold)], [linked(predicted)])
    assert (scores.overlap.f1, scores.exact.f1) == (overlap, exact)


def test_matching_is_one_to_one_and_without_closure():
    gold = linked(("Corefer-Symbol", A, B), ("Corefer-Symbol", B, C))
    predicted = linked(("Corefer-Symbol", A, B), ("Corefer-Symbol", (1, 2), B), ("Corefer-Symbol", A, C))
    score = score_links([gold], [predicted]).by_label["Corefer-Symbol"]
    assert (score.precision, score.recall, score.f1) == pytest.approx((1 / 3, 1 / 2, 2 / 5))


def random_span(rng):
    start = rng.randrange(10)
    return start, start + rng.randint(1, 4)


@pytest.mark.parametrize("seed", range(20))
def test_the_matching_is_the_largest_of_all(seed):
    rng = random.Random(seed)
    gold, predicted = ([random_span(rng) for _ in range(5)] for _ in range(2))
    best = max(
        sum(a[0] < b[1] and b[0] < a[1] for a, b in zip(gold, order, strict=True))
        for order in permutations(predicted)
    )
    paragraphs = ([linked(*(("Direct", span, C) for span in spans))] for spans in (gold, predicted))
    assert score_links(*paragraphs).overlap.n_correct == best


def test_the_confusion_matrix_counts_every_link_once():
    gold = linked(("Direct", A, B), ("Count", A, C), ("Corefer-Symbol", B, C))
    predicted = linked(("Direct", A, B), ("Direct", A, C), ("Direct", (30, 31), C))
    matrix = confuse_links([gold], [predicted])
    assert {(row, column): n for row in matrix for column, n in matrix[row].items() if n} == {
        ("Direct", "Direct"): 1,
        ("Count", "Direct"): 1,
        ("Corefer-Symbol", "none"): 1,
        ("none", "Direct"): 1,
    }


@pytest.mark.parametrize(
    ("predicted", "strict", "exact", "partial", "type"),
    [
        (("PRIMARY", 5, 9), 1, 1, 1, 1),
        (("SYMBOL", 5, 9), 0, 1, 1, 0),
        (("PRIMARY", 8, 12), 0, 0, 0.5, 1),
        (("SYMBOL", 8, 12), 0, 0, 0.5, 0),
        (("PRIMARY", 9, 12), 0, 0, 0, 0),
    ],
)
def test_the_four_rules_for_entities(predicted, strict, exact, partial, type):
    scores = score_entities([marked(("PRIMARY", 5, 9))], [marked(predicted)])
    assert [score.f1 for score in scores.values()] == [strict, exact, partial, type]


@pytest.mark.parametrize("seed", range(10))
def test_entity_scores_equal_those_of_nervaluate_on_a_tag_for_each_character(seed):
    def random_tags():
        tags, entities = [], []
        for _ in range(6):
            label, size = rng.choice(ENTITY_LABELS), rng.randint(1, 3)
            tags += ["O"] * rng.randrange(3)
            entities.append((label, len(tags), len(tags) + size))
            tags += [f"B-{label}", *[f"I-{label}"] * (size - 1)]
        return tags + ["O"] * (40 - len(tags)), marked(*entities)

    rng = random.Random(seed)
    (gold_tags, gold), (predicted_tags, predicted) = random_tags(), random_tags()
    theirs = Evaluator([gold_tags], [predicted_tags], list(ENTITY_LABELS), loader="list").evaluate()[
        "overall"
    ]
    for rule, ours in score_entities([gold], [predicted]).items():
        score = theirs[rule.replace("type", "ent_type")]
        assert (ours.precision, ours.recall, ours.f1) == pytest.approx(
            (score.precision, score.recall, score.f1)
        )


def test_nothing_to_find_and_nothing_found_scores_zero():
    evaluation = score_symbols({"a": [marked()]}, [marked()])
    assert evaluation.relations.overlap.f1 == evaluation.entities["strict"].f1 == 0


def test_predictions_are_paired_by_text_and_then_by_id():
    gold = [Paragraph("a", "same"), Paragraph("b", "same"), Paragraph("c", "x\ty"), Paragraph("d", "lost")]
    predicted = [Paragraph("1", "x y"), Paragraph("b", "same"), Paragraph("2", "same"), Paragraph("3", "new")]
    paired, (missing, extra) = align(gold, predicted)
    assert [paragraph.id for paragraph in paired] == ["2", "b", "1", "d"]
    assert "first d" in missing and "not scored" in extra


def test_a_long_paragraph_scores_as_its_parts_do():
    rng = random.Random(0)

    def part():
        spans = [(start, start + rng.randint(1, 6)) for start in rng.sample(range(34), 4)]
        return [(rng.choice(["Direct", "Corefer-Symbol"]), *rng.sample(spans, 2)) for _ in range(3)]

    def joined(parts):
        return linked(
            *(
                (label, *((start + 40 * n, end + 40 * n) for start, end in ends))
                for n, links in enumerate(parts)
                for label, *ends in links
            )
        )

    gold, predicted = ([part() for _ in range(300)] for _ in range(2))
    for score in (score_links, confuse_links, score_entities):
        apart = score([linked(*links) for links in gold], [linked(*links) for links in predicted])
        assert score([joined(gold)], [joined(predicted)]) == apart
