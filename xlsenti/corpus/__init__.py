"""Tables in and out, their columns and their labels. docs/files.md describes the formats and the rules."""

from xlsenti.corpus.atomic import atomic_output
from xlsenti.corpus.cells import Cell, cell_text, parse_number
from xlsenti.corpus.documents import Corpus, Documents, ReadOptions, open_corpus, read_corpus, read_documents, titled
from xlsenti.corpus.labels import decode_labels, parse_label_map
from xlsenti.corpus.reading import Data, checksum, corpus_files, is_path, open_table
from xlsenti.corpus.source import PathLike
from xlsenti.corpus.table import Batch, Table, added_columns
from xlsenti.corpus.writing import TableWriter, write_table

__all__ = [
    "Batch",
    "Cell",
    "Corpus",
    "Data",
    "Documents",
    "PathLike",
    "ReadOptions",
    "Table",
    "TableWriter",
    "added_columns",
    "atomic_output",
    "cell_text",
    "checksum",
    "corpus_files",
    "decode_labels",
    "is_path",
    "open_corpus",
    "open_table",
    "parse_label_map",
    "parse_number",
    "read_corpus",
    "read_documents",
    "titled",
    "write_table",
]
