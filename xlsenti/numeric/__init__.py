"""Mathematics on arrays, independent of text."""
