import random
import re
from xml.etree import ElementTree

import pytest
from markupsafe import Markup

from symlink_cli.formats.html.mathml import Span, mathml

TAG = Markup('data-m="0"')


def tree(html):
    return ElementTree.fromstring(re.sub(r"&(ApplyFunction|nbsp);", " ", html))


def shown(element):
    return "".join("".join(element.itertext()).split())


def tagged(latex, *parts, **options):
    spans = [Span(latex.index(part), latex.index(part) + len(part), TAG) for part in parts]
    return [shown(found) for found in tree(mathml(latex, spans, **options)).iterfind(".//*[@data-m]")]


def test_a_span_is_tagged_as_a_bare_argument_and_inside_another():
    assert tagged(r"\frac xy + Z_{N_v}", "x", "Z_{N_v}", "N_v") == ["x", "ZNv", "Nv"]


def test_a_span_is_tagged_inside_text_and_alignments():
    assert tagged(r"a &= 1 \\ &= 0 \text{ if $q > 0$}", "q", environment="align") == ["q"]
    assert tagged(r"z + \text{net CAP}", "z", "CAP") == ["z", "CAP"]


def test_the_authors_colours_are_not_taken_for_spans():
    assert tagged(r"{\color[HTML]{000000} a} + \textcolor{red}{b} + z", "z") == ["z"]


def test_a_span_that_would_break_the_formula_is_dropped():
    html = mathml(r"\left(x\right)", [Span(0, 7, TAG)])
    assert html.startswith("<math")
    assert "data-m" not in html


@pytest.mark.parametrize(
    ("latex", "environment", "text"),
    [
        (r"a &=& b \nonumber \\[2pt] c &=& d \label{eq:c}", "eqnarray", "a=bc=d"),
        (r"\begin{split} a &= b \end{split} \tag{3}", "equation", "a=b"),
        (r"{a} &= b", "alignat", "a=b"),
        (r"\begin{alignedat}{2} a &= b \end{alignedat}", "", "a=b"),
        (r"a \\ b", "multline", "ab"),
        (r"\begin{array}{@{}c|p{2cm}} a & b \\ \hline c & d \end{array}", "", "abcd"),
        (r"\mbox{for all $x$}", None, "forallx"),
        (r"\SI{5}{\kilo\metre}", None, "5km"),
        (r"\ensuremath{x}\xspace", None, "x"),
        (r"\left< é_a_b \right>", None, "⟨éab⟩"),
        (r"\sum_{\substack{i \\ j}} \ce{2H2 -> X}", None, "∑ij2H2→X"),
        (r"\undefinedthing + 1", None, "undefinedthing+1"),
    ],
)
def test_what_papers_write_is_converted(latex, environment, text):
    root = tree(mathml(latex, environment=environment))
    assert (root.tag, shown(root)) == ("math", text)


def test_a_formula_that_is_refused_is_readable_and_keeps_its_spans():
    latex = r"\left( \alpha_1 < y"
    assert shown(tree(mathml(latex))) == "(α₁<y"
    assert tagged(latex, "y") == ["y"]


@pytest.mark.parametrize("latex", ["x^{" * 9000 + "}" * 9000, r"\sqrt " * 9000 + "x", r"\def\a{\a\a}\a"])
def test_runaway_nesting_does_not_reach_the_converter(latex):
    assert tree(mathml(latex)).get("class") == "unparsed"


@pytest.mark.parametrize(
    "part",
    ["(", r"\langle a|", "⟦", r"\bigl(", r"(a\big)", r"(\text{)}", r"\{", "{[}", r"(\hat)", r"(\frac a)"],
)
def test_many_unclosed_brackets_do_not_reach_the_converter(part):
    assert tree(mathml(part * 20)).get("class") == "unparsed"


@pytest.mark.parametrize(
    "part", ["[0,1)", r"\langle a|b\rangle", r"\bigl(a\bigr)", r"\left(a\right.", r"(\hat x)", r"(\frac ab)"]
)
def test_any_number_of_closed_brackets_is_converted(part):
    assert "unparsed" not in mathml(part * 40)


@pytest.mark.parametrize("latex", ["(" * 300 + ")" * 300, "(" * 12 + "a+" * 600], ids=["nested", "long"])
def test_runaway_brackets_do_not_reach_the_converter(latex):
    assert tree(mathml(latex)).get("class") == "unparsed"


def test_no_formula_becomes_markup():
    pick = random.Random(0)
    pieces = [*"{}^_$&\"'", "<img>", r"\\", r"\text{", r"\operatorname{", r"\frac", r"\left", r"\SI", r"\foo"]
    for _ in range(400):
        latex = "".join(pick.choices(pieces, k=6))
        span = Span(*sorted(pick.choices(range(len(latex) + 1), k=2)), TAG)
        root = tree(mathml(latex, [span], environment=pick.choice([None, "", "align"])))
        assert not list(root.iter("img"))
