"""CSV with a header row, whatever its delimiter and whatever stands above it."""

import csv
from collections.abc import Iterator
from typing import NamedTuple

from sources.importing.report import Entry, Report, Unreadable
from sources.importing.values import field_named

_DELIMITERS = ",;\t|"
_LINES_TO_SEARCH = 100


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]

    @property
    def fields(self) -> list[str | None]:
        return [field_named(name) for name in self.names]


def find_header(lines: list[str]) -> Header | None:
    """The line that names most fields, the address or the query among them."""
    candidates = [
        Header(number, delimiter, _cells(line, delimiter))
        for number, line in enumerate(lines[:_LINES_TO_SEARCH], 1)
        for delimiter in _DELIMITERS
        if "://" not in line
    ]
    first_address = next((n for n, line in enumerate(lines, 1) if "://" in line), len(lines))
    headers = [
        header
        for header in candidates
        if {"url", "query"} & set(header.fields) and (header.line <= first_address or _width(header) > 1)
    ]
    return max(headers, key=lambda header: (_width(header), len(header.names)), default=None)


def read(lines: list[str], header: Header, report: Report) -> Iterator[Entry]:
    fields = header.fields
    if twice := next((field for field in fields if field and fields.count(field) > 1), None):
        raise Unreadable(header.line, f"Two columns both mean {twice}. Rename or remove one.")
    if ignored := [name for name, field in zip(header.names, fields, strict=True) if name and not field]:
        report.notes.append((header.line, f"These columns were ignored: {', '.join(ignored)}."))
    for number, line in enumerate(lines[: header.line - 1], 1):
        if "://" in line:
            report.notes.append((number, "This line stands above the header and was taken for a title."))
    for number, cells in _rows(lines, header):
        if not any(cells) or cells[0].startswith("# ") or [field_named(cell) for cell in cells] == fields:
            continue
        if any(cells[len(fields) :]):
            problem = f"The row has more cells than the header. Quote values that hold {header.delimiter!r}."
            report.errors.append((number, problem))
        else:
            yield Entry(number, {field: cell for field, cell in zip(fields, cells, strict=False) if field})


def _width(header: Header) -> int:
    return len(set(header.fields) - {None})


def _rows(lines: list[str], header: Header) -> Iterator[tuple[int, list[str]]]:
    """Each row with its first line. A stray quote spoils its own line and swallows none after it."""
    start = header.line
    while start < len(lines):
        rest = (f"{lines[index]}\n" for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=header.delimiter, skipinitialspace=True, strict=True)
        try:
            cells, length = [cell.strip() for cell in next(reader)], reader.line_num
        except csv.Error:
            cells, length = _cells(lines[start], header.delimiter), 1
        yield start + 1, cells
        start += length


def _cells(line: str, delimiter: str) -> list[str]:
    reader = csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for cell in next(reader)]
