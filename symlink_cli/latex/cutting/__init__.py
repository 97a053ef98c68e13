"""Cut expanded text into the paragraphs that a reader sees."""
