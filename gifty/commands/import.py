from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from gifty.cli.options import read_input
from sources.importing import BATCH_ROWS, import_sources


class Command(BaseCommand):
    help = "Add sources from a list of addresses, a CSV file, a workbook or YAML. Safe to repeat."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="the file, or - for standard input")
        parser.add_argument("--dry-run", action="store_true", help="report, but store nothing")

    def handle(self, *args: Any, file: str, dry_run: bool, **options: Any) -> None:
        report = import_sources(read_input(file), dry_run=dry_run, progress=self._show_progress)
        for line, message in sorted(report.notes + report.errors):
            self.stderr.write(f"line {line}: {message}", str)
        counts = f"{report.created} new, {report.existing} already there, {len(report.errors)} bad."
        self.stdout.write(f"Dry run, nothing stored: {counts}" if dry_run else f"Sources: {counts}")
        if report.errors:
            raise CommandError("Correct the lines above and import the file again.")

    def _show_progress(self, done: int, total: int) -> None:
        if total > BATCH_ROWS:
            ending = "\r" if self.stderr.isatty() and done < total else "\n"
            self.stderr.write(f"{done:,} of {total:,} rows", str, ending)
