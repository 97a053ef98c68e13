"""From links to meanings: the glossary and the notation check."""
