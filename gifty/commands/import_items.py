from argparse import ArgumentTypeError
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from comparison.files.columns import ITEM_FIELDS, field_named
from comparison.importing import import_items
from comparison.models import Item, OwnShop
from gifty.cli.matching import match_and_summarise
from gifty.cli.options import read_input
from scraping.currencies import currency_code
from sources.models import Provider


class Command(BaseCommand):
    help = "Load your own catalogue from CSV or XLSX, and match it. It updates by SKU."

    def add_arguments(self, parser: CommandParser) -> None:
        given = parser.add_mutually_exclusive_group(required=True)
        given.add_argument("file", nargs="?", metavar="FILE", help="the file, or - for standard input")
        given.add_argument("--shop", metavar="KEY", help="use this crawled shop as your catalogue")
        parser.add_argument("--dry-run", action="store_true", help="show how it is read, but store nothing")
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            type=_correction,
            metavar="FIELD=COLUMN",
            help=f"read a field from this column, or with FIELD= from none: {', '.join(ITEM_FIELDS)}",
        )
        parser.add_argument("--currency", default="", type=_currency, help="for prices that name none")

    def handle(self, *args: Any, file: str | None, shop: str | None, dry_run: bool, **options: Any) -> None:
        if file:
            bad = self._load(file, dry_run, dict(options["column"]), options["currency"])
        else:
            bad = self._adopt(str(shop), dry_run)
        if not dry_run and (shop or Item.objects.exists()):
            match_and_summarise(self)
        if bad:
            raise CommandError(
                "Correct the lines above, or the columns with --column, and load the file again."
            )

    def _load(self, file: str, dry_run: bool, columns: dict[str, str | None], currency: str) -> bool:
        report = import_items(read_input(file), dry_run=dry_run, columns=columns, currency=currency)
        if report.file:
            for name, place in report.file.columns.items():
                self.stdout.write(f"{name:>11} ← {report.file.table.header.cells[place]}")
            if unused := report.file.unused_columns:
                self.stdout.write(f"Not read: {', '.join(unused)}")
        for line, message in sorted(report.notes + report.errors):
            self.stderr.write(f"line {line}: {message}", str)
        counts = "{} new, {} changed, {} unchanged, {} bad.".format(*report.saved, len(report.errors))
        self.stdout.write(f"Dry run, nothing stored: {counts}" if dry_run else f"Items: {counts}")
        return bool(report.errors)

    def _adopt(self, key: str, dry_run: bool) -> bool:
        if not (provider := Provider.objects.filter(key=key, removed_at=None).first()):
            raise CommandError(f"There is no shop with the key {key!r}.")
        if dry_run:
            self.stdout.write(f"Dry run, nothing stored: {key} has {provider.products.count()} products.")
        else:
            OwnShop.objects.get_or_create(provider=provider)
        return False


def _correction(text: str) -> tuple[str, str | None]:
    name, equals, column = text.partition("=")
    if not equals or (field := field_named(name)) not in ITEM_FIELDS:
        raise ArgumentTypeError(f"write FIELD=COLUMN, where FIELD is one of {', '.join(ITEM_FIELDS)}")
    return str(field), column or None


def _currency(text: str) -> str:
    if text and not currency_code(text.upper()):
        raise ArgumentTypeError(f"{text!r} is no currency code, such as EUR")
    return text.upper()
