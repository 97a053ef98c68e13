"""From paragraphs to mentions and the links between them."""
