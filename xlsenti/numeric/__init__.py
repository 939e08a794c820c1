"""Mathematics on arrays, with no knowledge of text."""
