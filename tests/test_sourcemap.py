import pytest

from symlink_cli.sources import read_paper_bytes

PREAMBLE = r"""\def\lr{\ensuremath{\eta}} \def\vect#1{\mathbf{#1}} \def\sub#1#2{#2_{#1}} \def\v{\vect}
\def\total{a+b} \def\revised#1{\textcolor{blue}{#1}} \def\top#1{#1_{\max}}
"""


def find(body, shown):
    (paragraph,) = read_paper_bytes((PREAMBLE + body).encode(), "main.tex").paragraphs
    start = paragraph.text.index(shown)
    return paragraph, start, start + len(shown)


@pytest.mark.parametrize(
    ("body", "shown", "typed"),
    [
        (r"Let \lr be", r"\eta", r"\lr"),
        (r"$2\lr_t$", r"\eta_t", r"\lr_t"),
        (r"$\vect v + w$", r"\mathbf{v}", r"\vect v"),
        (r"$\v{u}$", r"\mathbf{u}", r"\v{u}"),
        (r"$\vect v + w$", "v", "v"),
        (r"$\sub{i}{\vect x} = 1$", r"\mathbf{x}_{i}", r"\sub{i}{\vect x}"),
        (r"$\sub{i}{\vect x} = 1$", r"\mathbf{x}", r"\vect x"),
        (r"$\top T = \lr y$", r"T_{\max} = \eta y", r"\top T = \lr y"),
        (r"$\total$", "b", "b"),
        (r"\revised{So $\vect v$ is}", r"\mathbf{v}", r"\vect v"),
    ],
)
def test_spelling_is_what_the_author_typed(body, shown, typed):
    paragraph, start, end = find(body, shown)
    assert paragraph.spelling(start, end) == typed


def test_text_passed_through_a_macro_keeps_its_own_place():
    body = "\\revised{One\ntwo % no\n three}"
    paragraph, start, end = find(body, "two three")
    source = paragraph.locate(start, end)
    assert (source.line, (PREAMBLE + body)[source.start : source.end]) == (4, "two % no\n three")


def test_an_expansion_is_located_at_its_call():
    body = r"So $\sub i x$"
    paragraph, start, end = find(body, "x_{i}")
    source = paragraph.locate(start, end)
    assert (PREAMBLE + body)[source.start : source.end] == r"\sub i x"


def test_the_map_of_nested_calls_grows_linearly():
    def size(depth):
        paragraph, _, _ = find("$" + r"\vect{a" * depth + "}" * depth + "$", "a")
        return len(repr(paragraph.source_map))

    assert size(80) < 2.2 * size(40)
