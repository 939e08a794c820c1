"""The offline `dictionary` engine: a word-by-word gloss that keeps negation. It is for classifiers, not prose."""
