import pytest

from symlink_cli.sources import read_paper_bytes


def read(latex):
    return read_paper_bytes(latex.encode(), "main.tex")


def cut(latex):
    return [(paragraph.kind, paragraph.text) for paragraph in read(latex).paragraphs]


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\noindent The \emph{mass}\index{mass} {\bf is} \textcolor{red}{$m$}.", "The mass is $m$."),
        (r"a\vspace*{2mm}\hspace{1em}b\\[2pt]c\kern-1pt\,d \hbox to 2cm{e}", "a b c d e"),
        (r"See~\cite[p.~3]{a}, \ref{b}, \unknown{c}{d}.", r"See~\cite[p.~3]{a}, \ref{b}, \unknown{c}{d}."),
        (r"\href{http://a.org/%20}{Here}, \url{a.org/%20} b", r"Here, \url{a.org/\%20} b"),
        (r"\cite {a}, \SI {3} {m} and \ref{b} {\em c}", r"\cite {a}, \SI {3} {m} and \ref{b} c"),
        (r"Type \verb|$a_{1}%| now", r"Type \$a\_\{1\}\% now"),
        (r"a \todo[inline]{no} \begin{tikzpicture}\node{$x$};\end{tikzpicture} b", "a b"),
        (r"\author[1]{A. N.}\affiliation{Here} a \begin{thebibliography}{9}b\end{thebibliography}", "a"),
        (r"$\textcolor{red}{a}^\textcolor{red}{bc} \label{x}\nonumber$", "$a^{bc} $"),
        (r"\[a \tag{1}\] \[b \tag{by symmetry}\]", r"\[a \] \[b \text{(by symmetry)}\]"),
    ],
)
def test_only_what_a_reader_sees_is_kept(latex, expected):
    assert cut(latex) == [("prose", expected)]


def test_notes_and_floats_do_not_split_the_paragraph_around_them():
    latex = r"""One\footnote{A $y$.} two
        \begin{figure}[htbp]\includegraphics[width=2cm]{f}\caption[Short]{Long.}\end{figure} three."""
    assert cut(latex) == [("prose", "One two three."), ("footnote", "A $y$."), ("caption", "Long.")]


def test_a_table_is_one_paragraph_of_rows():
    latex = r"""\begin{tabular}{|>{$}l<{$}|p{3cm}|}\toprule
        \multicolumn{2}{c}{Symbols}\\ \hline

        \rho&\makecell{fluid\\density}\\[1ex] \cmidrule(lr){1-2} $x$ & place \\ \bottomrule\end{tabular}"""
    assert cut(latex) == [("table", r"Symbols & \\ $\rho$ & fluid density \\ $x$ & place")]


def test_an_algorithm_is_a_paragraph_a_step():
    latex = (
        r"\begin{algorithmic}[1]\Require rate $r$ \For{$i<n$}\State go \Comment{on}\EndFor\end{algorithmic}"
    )
    assert cut(latex) == [("algorithm", step) for step in ("Input: rate $r$", "for $i<n$", "go on")]


def test_a_display_stays_with_its_sentence_across_blank_lines():
    latex = "We have\n\n\\[ E = m \\]\n\nwhere $m$ is mass. So\n\\[ m > 0. \\]\n\nNext."
    assert [text for _, text in cut(latex)] == [
        r"We have \[ E = m \] where $m$ is mass. So \[ m > 0. \]",
        "Next.",
    ]


def test_short_items_stay_with_the_where_that_introduces_them():
    items = r"\begin{itemize}\item $a$ is area, \item[$b$] breadth.\end{itemize}"
    assert cut("where:" + items) == [("prose", "where: $a$ is area, $b$ breadth.")]
    assert cut("Done." + items) == [("prose", "Done."), ("item", "$a$ is area,"), ("item", "$b$ breadth.")]


def test_intertext_is_prose_between_two_displays():
    (paragraph,) = read(r"\begin{align}a\label{one}\intertext{where $a$ is}b\end{align}").paragraphs
    formulas = [(paragraph.text[f.body_start : f.body_end], f.display, f.labels) for f in paragraph.formulas]
    assert formulas == [("a", True, ("one",)), ("a", False, ()), ("b", True, ())]


def test_paragraphs_know_their_headings_block_and_labels():
    document = read(
        r"""\newtheorem{lem}{Lemma} \section{One}\label{s} \subsection*{Two}
        \begin{lem}[Zorn]\label{l} Text.\end{lem} \section[T]{Three} More."""
    )
    assert [(p.text, p.headings, p.block, p.labels) for p in document.paragraphs] == [
        ("One", ("One",), "", ("s",)),
        ("Two", ("One", "Two"), "", ()),
        ("(Zorn) Text.", ("One", "Two"), "lemma:1", ("l",)),
        ("Three", ("Three",), "", ()),
        ("More.", ("Three",), "", ()),
    ]


@pytest.mark.parametrize("opener", ["$", "$$", r"\[", r"\begin{align}"])
def test_unclosed_mathematics_ends_with_its_paragraph(opener):
    document = read(f"Take {opener}x + y\n\nLet $m$ be the mass.")
    assert document.paragraphs[1].text == "Let $m$ be the mass."
    assert document.warnings[0].startswith("main.tex:1: mathematics is not closed")


def test_a_stray_dollar_does_not_turn_prose_into_mathematics():
    document = read("It costs $5 for each run. Let $m$ be the mass.")
    assert document.paragraphs[0].text == r"It costs \$5 for each run. Let $m$ be the mass."
    assert len(document.warnings) == 1
