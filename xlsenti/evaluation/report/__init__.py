"""One self-contained page about a corpus or a lexicon. docs/report.md describes what it shows."""
