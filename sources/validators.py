"""Checks on what operators type, shared by the admin, the API and imports."""

import math
import re
from datetime import UTC, datetime
from functools import cache
from zoneinfo import available_timezones

from cronsim import CronSim, CronSimError
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator

from scraping.extract import recipe as recipes
from scraping.fetch.proxies import ProxyAddress
from scraping.urls import BadAddress, clean_address

provider_key = RegexValidator(
    r"\A[\w\[][\w.:\[\]-]*\Z", "Use letters, digits, dots, colons, hyphens and underscores.", flags=re.ASCII
)
currency_code = RegexValidator(r"\A[A-Z]{3}\Z", "Use a three-letter code in capitals, such as EUR.")
language_code = RegexValidator(r"\A[a-z]{2,3}\Z", "Use a language code in small letters, such as de.")
header_text = RegexValidator(r"\A[\x20-\x7e]+\Z", "Use one line of plain ASCII text.")
# Listing them walks the disk.
time_zones = cache(available_timezones)


def finite(value: float) -> None:
    if not math.isfinite(value):
        raise ValidationError("Give an ordinary number.")


def cleaned_url(typed: str) -> str:
    """The cleaned address. Its error belongs to the field `url`."""
    try:
        return clean_address(typed)
    except BadAddress as error:
        raise ValidationError({"url": str(error)}) from None


def recipe(value: object) -> None:
    try:
        recipes.validate_recipe(value)
    except recipes.BadRecipe as error:
        raise ValidationError(str(error)) from None


def selector(value: str) -> None:
    recipe({"next": value})


def pattern(value: str) -> None:
    try:
        re.compile(value)
    except (re.error, OverflowError) as error:
        raise ValidationError(f"{value!r} is not a regular expression: {error}.") from None


def cron(value: str) -> None:
    try:
        next(CronSim(value, datetime.now(UTC)))
    except (CronSimError, StopIteration) as error:
        problem = str(error) or "it never comes round"
        raise ValidationError(f"Not a cron expression ({problem}). Example: 30 6 * * 1-5.") from None


def time_zone(value: str) -> None:
    if value not in time_zones():
        raise ValidationError("Unknown time zone. Use a name such as Europe/Madrid.")


def proxy_url(value: str) -> None:
    try:
        ProxyAddress.parse(value)
    except ValueError as error:
        raise ValidationError(str(error)) from None
