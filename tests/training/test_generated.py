import re
from random import Random

import pytest

from symlink_cli.document import SYMBOL
from symlink_cli.training.generated import generate_paragraphs
from symlink_cli.training.generated.filler import Filler


@pytest.fixture(scope="module")
def paragraphs():
    return generate_paragraphs(4000, seed=1)


def fill(*templates, **lists):
    filler = Filler(lists, Random(0))
    for template in templates:
        filler.add_sentence(template)
    words = {entity.id: filler.text[entity.start : entity.end] for entity in filler.entities()}
    return filler.text, {(words[link.arg1], words[link.arg0], link.label) for link in filler.relations()}


def test_digits_pair_symbols_with_descriptions():
    text, links = fill('$@s1"u"$ and $@s2"v"$ are @p12 on $@n3$ @c3.', p=["weights"], n=["N"], c=["edges"])
    assert text == "$u$ and $v$ are weights on $N$ edges."
    assert links == {("u", "weights", "Direct"), ("v", "weights", "Direct"), ("N", "edges", "Count")}


def test_links_stay_within_their_sentence():
    _, links = fill('@d1"Mass" $@s1"m"$.', '@d1"Time" $@s1"t"$.')
    assert links == {("m", "Mass", "Direct"), ("t", "Time", "Direct")}


def test_a_description_may_define_a_symbol_of_its_own():
    text, links = fill("a @d0 $@s0$", d=['age of @d0"tree" $@s0"i"$'], s=["a_i"])
    assert text == "an age of tree $i$ $a_i$"
    assert links == {("a_i", "age of tree $i$", "Direct"), ("i", "tree", "Direct")}


def test_the_seed_decides_the_paragraphs():
    assert generate_paragraphs(20, seed=3) == generate_paragraphs(20, seed=3)
    assert len({p.text for seed in (3, 4) for p in generate_paragraphs(20, seed)}) == 40


def test_no_template_syntax_is_left_and_all_mathematics_is_found(paragraphs):
    for paragraph in paragraphs:
        prose = paragraph.text
        for formula in reversed(paragraph.formulas):
            prose = prose[: formula.start] + "X" + prose[formula.end :]
        assert not re.search(r'[@"]|  |<\S', paragraph.text), paragraph.text
        assert not re.search(r"[$<>|_^]", prose), paragraph.text


def test_every_entity_is_linked_and_has_the_guidelines_edges(paragraphs):
    for paragraph in paragraphs:
        linked = {end for link in paragraph.relations for end in (link.arg0, link.arg1)}
        assert linked == {entity.id for entity in paragraph.entities}, paragraph.text
        for entity in paragraph.entities:
            inside = any(
                f.body_start <= entity.start and entity.end <= f.body_end for f in paragraph.formulas
            )
            assert inside == (entity.label == SYMBOL), paragraph.text
            assert not re.search(r"^(the|an?) |^ |[ ,.]$", paragraph.text[entity.start : entity.end])


def test_about_a_quarter_define_nothing(paragraphs):
    assert 0.2 < sum(not paragraph.relations for paragraph in paragraphs) / len(paragraphs) < 0.35
