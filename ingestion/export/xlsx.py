"""An Excel workbook, built on disk and then read out."""

import tempfile
from collections.abc import Iterator
from datetime import date, datetime
from itertools import chain
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from ingestion.export.tables import ExportTable, json_cell

# Excel's limit, less the header. Further rows continue on the next sheet.
ROWS_A_SHEET = 1_048_575
_OPTIONS = {"constant_memory": True, "use_zip64": True, "remove_timezone": True}
_WIDTHS = {"url": 40, "title": 50, "first_seen_at": 19, "changed_at": 19, "last_seen_at": 19, "at": 19}


def as_xlsx(table: ExportTable) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory(prefix="gifty-export-") as folder:
        path = Path(folder, "products.xlsx")
        book = _Book(path, table)
        for row in chain.from_iterable(table.batches):
            book.add(row)
        book.close()
        with path.open("rb") as file:
            yield from iter(lambda: file.read(2**18), b"")


def cell_text(text: str) -> str:
    """XlsxWriter would copy text of the form <r>…</r> into the sheet as XML."""
    return f" {text}" if text.startswith("<r>") else text


class _Book:
    def __init__(self, path: Path, table: ExportTable) -> None:
        self._name, self._fields = table.name.capitalize(), table.fields
        self._workbook = Workbook(path, {**_OPTIONS, "tmpdir": path.parent})
        self._bold = self._workbook.add_format({"bold": True})
        self._moment = self._workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self._day = self._workbook.add_format({"num_format": "yyyy-mm-dd"})
        self._sheet, self._row = self._new_sheet(), 0

    def add(self, values: tuple[Any, ...]) -> None:
        if self._row == ROWS_A_SHEET:
            self._sheet, self._row = self._new_sheet(), 0
        self._row += 1
        for column, value in enumerate(values):
            if value is not None:
                self._write(column, value)

    def close(self) -> None:
        try:
            self._workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None

    def _write(self, column: int, value: Any) -> None:
        """Each cell's type is stated, so no text can become a formula, a link or a number."""
        if isinstance(value, (list, dict)):
            value = json_cell(value)
        if isinstance(value, str):
            if value:
                self._sheet.write_string(self._row, column, cell_text(value))
        elif isinstance(value, bool):
            self._sheet.write_boolean(self._row, column, value)
        elif isinstance(value, date):
            style = self._moment if isinstance(value, datetime) else self._day
            self._sheet.write_datetime(self._row, column, value, style)
        else:
            self._sheet.write_number(self._row, column, float(value))

    def _new_sheet(self) -> Worksheet:
        count = len(self._workbook.worksheets())
        sheet = self._workbook.add_worksheet(f"{self._name} {count + 1}" if count else self._name)
        for column, name in enumerate(self._fields):
            sheet.set_column(column, column, _WIDTHS.get(name, 14))
        sheet.write_row(0, 0, self._fields, self._bold)
        sheet.freeze_panes(1, 0)
        return sheet
