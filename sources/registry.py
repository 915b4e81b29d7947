"""Adding sources, and finding or making the provider that an address belongs to."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from scraping.stores import find_store
from scraping.urls import BadAddress, clean_address, page_key, site_host
from sources.models import ParsingSource, Provider


def add_source(
    url: str = "", *, site_key: str = "", query: str = "", **fields: Any
) -> tuple[ParsingSource, bool]:
    """The source for an address, or for a store and a query, and whether it is new.

    An existing source is left as it is. Raises ValidationError, keyed by field, and then stores nothing.
    """
    if query and not url.strip():
        url = _search_address(site_key, query)
        fields.setdefault("type", ParsingSource.Type.LIST)
    try:
        url = clean_address(url)
    except BadAddress as error:
        raise ValidationError({"url": str(error)}) from None
    with transaction.atomic():
        provider = provider_for(url, site_key)
        same = provider.sources.filter(url_key=page_key(url))
        if existing := same.first():
            return existing, False
        source = ParsingSource(url=url, provider=provider, query=query, **fields)
        source.fill_defaults()
        source.full_clean(exclude=["parent"], validate_constraints=False)
        try:
            with transaction.atomic():
                source.save()
        except IntegrityError:
            return same.get(), False
        return source, True


def provider_for(url: str, key: str = "") -> Provider:
    """The provider with this key, else the one that lists the address's host; made if there is none."""
    host = site_host(url)
    if not key and (listed := Provider.objects.filter(hosts__contains=[host]).order_by("pk").first()):
        return listed
    key = key or host
    if named := Provider.objects.filter(key=key).first():
        return named
    store = find_store(key, url)
    settings = {"hosts": [host], **(store.defaults if store else {})}
    try:
        Provider(key=key, **settings).clean_fields()
    except ValidationError as error:
        raise ValidationError({"site_key": error.messages}) from None
    return Provider.objects.get_or_create(key=key, defaults=settings)[0]


def _search_address(site_key: str, query: str) -> str:
    provider = Provider.objects.filter(key=site_key).first()
    host = provider.hosts[0] if provider and provider.hosts else None
    store = find_store(site_key, f"https://{host or site_key}/")
    if store and (url := store.search_url(query.strip(), host)):
        return url
    raise ValidationError(
        {"query": f"No store adapter can search {site_key!r}. Give the search page's address."}
    )
