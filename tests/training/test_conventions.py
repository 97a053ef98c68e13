from symlink_cli.document import Entity, Paragraph, Relation
from symlink_cli.training.conventions import normalise


def labelled(text, description, symbol, label):
    spans = [(text.index(words), text.index(words) + len(words)) for words in (description, symbol)]
    entities = (Entity("T1", "PRIMARY", *spans[0]), Entity("T2", "SYMBOL", *spans[1]))
    return Paragraph("p", text, entities=entities, relations=(Relation("R1", label, "T1", "T2"),))


def read(paragraph):
    return (*(paragraph.text[e.start : e.end] for e in paragraph.entities), paragraph.relations[0].label)


def test_articles_dollars_and_right_sides_are_trimmed():
    paragraphs = [
        labelled("The mass $m$ .", "The mass", "$m$", "Direct"),
        labelled("a graph $G=(V,E)$", "a graph", "G=(V,E)", "Direct"),
        labelled("the odds $p(y=1)$", "the odds", "p(y=1)", "Direct"),
        labelled("$N$ atoms", "atoms", "N", "Count"),
        labelled("the number of sites $L$", "number of sites", "L", "Count"),
    ]
    assert [read(paragraph) for paragraph in normalise(paragraphs)] == [
        ("mass", "m", "Direct"),
        ("graph", "G", "Direct"),
        ("odds", "p(y=1)", "Direct"),
        ("atoms", "N", "Count"),
        ("number of sites", "L", "Direct"),
    ]


def test_an_annotator_who_writes_count_for_everything_means_direct():
    assert read(normalise([labelled("run time $T$", "run time", "T", "Count")])[0])[2] == "Direct"
