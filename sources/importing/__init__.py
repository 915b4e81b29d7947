"""Adding sources in bulk from a list of addresses, a CSV file or YAML."""

from django.core.exceptions import ValidationError
from django.db import transaction
from rest_framework import serializers

from sources.api.errors import InvalidInput
from sources.api.source_serializer import SourceSerializer
from sources.importing import address_list, jobs, table
from sources.importing.report import Entry, Report, Unreadable
from sources.importing.text import decode
from sources.importing.values import source_fields

__all__ = ["Report", "import_sources"]


def import_sources(data: bytes, *, dry_run: bool) -> Report:
    """Adds every good row and reports the others by line. Existing sources are left as they are."""
    report = Report()
    try:
        entries = _read(decode(data), report)
    except Unreadable as error:
        return Report(errors=[error.args])
    if not entries and not report.errors:
        report.errors.append((1, "There are no sources here. Give addresses, one a line."))
    if dry_run:
        with transaction.atomic():
            _add(entries, report)
            transaction.set_rollback(True)
    else:
        _add(entries, report)
    report.errors.sort()
    return report


def _read(text: str, report: Report) -> list[Entry]:
    if jobs.is_yaml(text):
        return list(jobs.read(text, report))
    lines = text.split("\n")
    header = table.find_header(lines)
    if header and len(header.names) > 1:
        return list(table.read(lines, header, report))
    return list(address_list.read(lines, header.line if header else 0, report))


def _add(entries: list[Entry], report: Report) -> None:
    serializer = SourceSerializer()
    for entry in entries:
        try:
            _, created = serializer.add(source_fields(entry.values))
        except (ValidationError, serializers.ValidationError) as error:
            report.errors.append((entry.line, str(InvalidInput.of(error))))
        else:
            report.created += created
            report.existing += not created
