"""Synthetic paragraphs with exact labels, for constructions that are rare in labelled papers."""

from symlink_cli.training.generated.paragraphs import generate_paragraphs

__all__ = ["generate_paragraphs"]
