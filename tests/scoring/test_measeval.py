import pytest

from symlink_cli.errors import SymlinkError
from symlink_cli.formats.measeval import COLUMNS, measurements_of, read_measeval, read_rows, rows_of, tsv
from symlink_cli.measurements.records import Measurement, Phrase, Qualifier
from symlink_cli.scoring.measeval import score_measurements

TEXT = 'The "steel" rod has a length of about 2 m at rest.'


def phrase(words):
    return Phrase(TEXT.index(words), TEXT.index(words) + len(words), words)


GOLD = Measurement(
    quantity=phrase("about 2 m"),
    unit="m",
    modifiers=("IsApproximate",),
    entity=phrase('"steel" rod'),
    property=phrase("length"),
    qualifiers=(Qualifier(phrase("at rest"), "MeasuredProperty"),),
)


def test_the_official_figures(shared):
    folder = shared / "data" / "measeval"
    scores = score_measurements(read_rows(folder / "trial"), read_rows(folder / "calibration"))
    overall = scores.overall
    assert (overall.n_matched, overall.n_predicted_only, overall.n_gold_only) == (1189, 225, 594)
    assert (round(overall.overlap_f1, 4), round(overall.exact_match, 4)) == (0.5760, 0.5289)
    by_class = [round(score.overlap_f1, 4) for score in scores.by_class.values()]
    assert by_class == [0.7816, 0.5809, 0.5900, 0.6387, 0.5498, 0.2693, 0.6122, 0.4930, 0.2655]


def test_every_item_is_a_row():
    found = Measurement(quantity=phrase("2 m"), unit="m", entity=phrase("rod"))
    scores = score_measurements({"a-1": rows_of([GOLD])}, {"a-1": rows_of([found])})
    assert (scores.overall.n_matched, scores.overall.n_predicted_only, scores.overall.n_gold_only) == (
        3,
        1,
        6,
    )
    assert scores.by_article["a"].overlap_f1 == pytest.approx((0.8 + 1 + 2 / 3) / 10)


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_files_read_back_however_they_were_saved(tmp_path, encoding, line_end):
    (tmp_path / "a.txt").write_text(TEXT, encoding)
    (tmp_path / "a.tsv").write_text(tsv("a", rows_of([GOLD])), encoding, newline=line_end)
    (labelled,) = read_measeval(tmp_path)
    assert measurements_of(labelled.rows) == [GOLD]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a\t1\tAmount\t0\t3\tT1\tThe\t", r"a\.tsv:2: annotType"),
        ("a\t1\tQuantity\tx\t3\tT1\tThe\t", "whole numbers"),
        ("a\t1\tQuantity\t0\t9\tT1\tThe\t", "not as long"),
        ("a\t1\tQuantity\t0\t3\tT1\tThe\t{", "not valid JSON"),
        ("a\t1\tQuantity\t0\t3\tT1\tOne\t", "T1 is labelled as 'One'"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, message):
    (tmp_path / "a.txt").write_text(TEXT)
    (tmp_path / "a.tsv").write_text("\t".join(COLUMNS) + "\n" + row + "\n")
    with pytest.raises(SymlinkError, match=message):
        read_measeval(tmp_path)
