"""The theses' experiments, as plain uses of the library. docs/reproduce.md describes them."""
