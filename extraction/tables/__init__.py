"""Delimited text and XLSX as people save them: any separator, a title on top, empty rows."""

from extraction.tables.lines import MAX_TABLE_BYTES, TableError
from extraction.tables.named import Row, Table, open_table, read_table

__all__ = ["MAX_TABLE_BYTES", "Row", "Table", "TableError", "open_table", "read_table"]
