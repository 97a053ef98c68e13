"""From LaTeX source to paragraphs, formulas and readable text."""
