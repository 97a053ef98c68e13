"""The names of the output formats, each with the suffix of its files. The first of each is the default."""

ANNOTATION_FORMATS = {"json": ".json", "brat": ".ann", "semeval": ".json", "html": ".html"}
GLOSSARY_FORMATS = {
    "table": ".txt",
    "md": ".md",
    "json": ".json",
    "csv": ".csv",
    "html": ".html",
    "latex": ".tex",
    "nomencl": ".tex",
    "glossaries": ".tex",
}
FINDING_FORMATS = {"text": ".txt", "json": ".json", "github": ".txt"}
EVALUATION_FORMATS = {"table": ".txt", "json": ".json"}
MEASUREMENT_FORMATS = {"table": ".txt", "json": ".json", "csv": ".csv", "brat": ".ann", "measeval": ".tsv"}

# The files that hold labels: Symlink or `annotate` JSON, and BRAT.
LABEL_SUFFIXES = (".json", ".ann")
CORPUS_FORMATS = ("jsonl", "parquet")
