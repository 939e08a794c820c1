"""The sizes past which a file is refused. docs/files.md states them for users."""

ROW_CHARACTERS = 16_000_000
COLUMNS = 16_384
JSON_DEPTH = 100
JSON_ARRAY_BYTES = 100_000_000
WORKBOOK_BYTES = 400_000_000
WORKBOOK_CELLS = 20_000_000
