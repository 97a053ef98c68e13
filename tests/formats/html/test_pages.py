import random
import re
from dataclasses import replace

from symlink_cli.formats.html import Mark, glossary_page, paper_page


def main(page):
    return page[page.index("<main>") : page.index("</main>")]


def words(html):
    return " ".join(re.sub("<[^>]*>", "", html.replace("</td>", " ")).split())


def test_headings_lists_theorems_and_captions_keep_their_kind(paper):
    latex = r"""\section{One}\subsection{Two} \begin{itemize}\item first \item second\end{itemize}
        \begin{lemma}It holds.\end{lemma} \begin{figure}\caption{A plot.}\end{figure}"""
    page = main(paper_page(*paper(latex)))
    assert re.findall(r"<(h\d|ul|li)\b", page) == ["h1", "h2", "h3", "ul", "li", "li"]
    assert '<span class="block-name">lemma</span>' in page
    assert 'class="caption">A plot.</p>' in page


def test_a_table_is_cut_only_outside_its_formulas(paper):
    latex = r"\begin{tabular}{ll} R\&D & $\begin{matrix}1 & 2\\ 3\end{matrix}$ \\ c & d \end{tabular}"
    rows = re.findall("<tr>(.*)</tr>", main(paper_page(*paper(latex))))
    assert [[words(cell) for cell in row.split("</td><td>")] for row in rows] == [
        ["R&amp;D", "123"],
        ["c", "d"],
    ]


def test_citations_references_and_units_are_readable(paper):
    latex = r"""\section{Setup}\label{sec:setup} \begin{equation}\label{eq:a} a = 1 \end{equation}
        By \eqref{eq:a}, Section~\ref{sec:setup} and \cite[p.~3]{one,two} it is \SI{5}{\kilo\metre}."""
    page = main(paper_page(*paper(latex)))
    assert "By (1), Section setup and [one, two, p. 3] it is 5km." in words(page)
    assert '<a href="#e1">(1)</a>' in page
    assert 'href="#p0">setup</a>' in page


def test_a_mark_grows_to_hold_a_formula_and_joins_those_that_it_then_overlaps(paper):
    document, glossary = paper("Both $a = 1, b = 2$ metres apply.")
    text = document.paragraphs[0].text
    marks = [
        Mark(0, text.index("1"), text.index(","), "1 m"),
        Mark(0, text.index("2"), text.index(" app"), "2 m"),
    ]
    [(note, marked)] = re.findall(
        '<mark [^>]*data-note="(.*?)">(.*?)</mark>', paper_page(document, glossary, marks)
    )
    assert (note, words(marked)) == ("1 m; 2 m", "a=1,b=2 metres")


def test_marks_anywhere_leave_the_text_as_it_was(paper):
    document, glossary = paper(
        r"Take $x$ of \SI{5}{m} \cite{a} here. \begin{tabular}{ll} a & 1 m \\ b & $y$\end{tabular}"
    )
    unmarked = words(main(paper_page(document, glossary)))
    pick = random.Random(0)
    for _ in range(40):
        marks = [
            Mark(index, *sorted(pick.choices(range(len(paragraph.text) + 1), k=2)), '"<note>')
            for index, paragraph in 2 * [*enumerate(document.paragraphs)]
        ]
        page = main(paper_page(document, glossary, marks))
        assert words(page) == unmarked
        assert page.count("<mark ") == page.count("</mark>")


def test_the_papers_text_is_never_markup(paper):
    tag = '"><img src=x>'
    latex = rf"""\section{{{tag}}} Here $x$ is {tag} $\text{{{tag}}}$ \cite{{{tag}}} \ref{{{tag}}}
        \url{{{tag}}} \begin{{equation}}\label{{{tag}}} \left( x {tag} \end{{equation}}"""
    document, glossary = paper(latex)
    fields = dict.fromkeys(["symbol", "description", "file", "section", "sentence", "formula", "unit"], tag)
    entry = replace(paper("Here $x$ is the mass.", x="mass")[1].entries[0], spellings=(tag,), **fields)
    glossary = replace(glossary, entries=(entry,), title=tag, warnings=(tag,))
    for page in (paper_page(document, glossary), glossary_page(glossary)):
        assert "&lt;img src=x&gt;" in page
        assert "<img" not in page
