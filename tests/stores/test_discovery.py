import sys

import pytest

from scraping import stores
from scraping.stores import all_stores, find_store

ADAPTER = """
from scraping.stores import Store

class Claybarn(Store):
    key = {key!r}
    hosts = ("claybarn.example",)

    def read(self, page):
        return None
"""


@pytest.fixture(autouse=True)
def fresh_discovery():
    all_stores.cache_clear()
    yield
    all_stores.cache_clear()
    for name in ("claybarn", "scraping.stores.claybarn"):
        sys.modules.pop(name, None)


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install_package(source):
        (tmp_path / "claybarn.py").write_text(source)
        metadata = tmp_path / "claybarn-1.0.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text("Name: claybarn\nVersion: 1.0\n")
        (metadata / "entry_points.txt").write_text("[gifty.stores]\nclaybarn = claybarn:Claybarn\n")
        monkeypatch.syspath_prepend(tmp_path)

    return install_package


def test_new_file_in_the_package_is_found(tmp_path, monkeypatch):
    (tmp_path / "claybarn.py").write_text(ADAPTER.format(key="claybarn"))
    monkeypatch.setattr(stores, "__path__", [*stores.__path__, str(tmp_path)])
    assert find_store(None, "https://claybarn.example/").key == "claybarn"


def test_another_package_adds_an_adapter_through_the_entry_point(install):
    install(ADAPTER.format(key="claybarn"))
    assert find_store(None, "https://www.claybarn.example/mugs").key == "claybarn"


def test_another_package_replaces_the_adapter_with_its_key(install):
    install(ADAPTER.format(key="amazon"))
    assert find_store("amazon", "").hosts == ("claybarn.example",)


@pytest.mark.parametrize("source", ["import missing_module", "Claybarn = dict"])
def test_broken_package_is_reported_and_stops_no_other_adapter(install, caplog, source):
    install(source)
    assert find_store(None, "https://mrgeek.ru/").key == "mrgeek"
    assert "claybarn:Claybarn was not loaded" in caplog.text


@pytest.mark.parametrize(
    ("key", "url", "expected"),
    [
        (None, "https://www.amazon.co.uk/s?k=mug", "amazon"),
        ("my-books", "https://lista.mercadolivre.com.br/caneca", "mercadolibre"),
        ("liverpool", "http://127.0.0.1:8000/", "liverpool"),
        (None, "https://notamazon.com/", None),
        (None, "https://amazon.com.shop.example/", None),
    ],
)
def test_adapter_is_chosen_by_key_then_by_host(key, url, expected):
    assert getattr(find_store(key, url), "key", None) == expected


@pytest.mark.parametrize(
    ("key", "host", "expected"),
    [
        ("amazon", None, "https://www.amazon.com.mx/s?k=T%C3%A9+%26+taza"),
        ("amazon", "www.amazon.de", "https://www.amazon.de/s?k=T%C3%A9+%26+taza"),
        ("amazon", "mirror.example", "https://mirror.example/s?k=T%C3%A9+%26+taza"),
        ("mercadolibre", "listado.mercadolibre.cl", "https://listado.mercadolibre.cl/t%C3%A9-%26-taza"),
        ("mercadolibre", "mercadolivre.com.br", "https://lista.mercadolivre.com.br/t%C3%A9-%26-taza"),
        ("liverpool", None, "https://www.liverpool.com.mx/tienda?s=T%C3%A9+%26+taza"),
        ("palacio", None, "https://www.elpalaciodehierro.com/buscar?q=T%C3%A9+%26+taza"),
        ("mrgeek", None, "https://mrgeek.ru/search/?query=T%C3%A9+%26+taza"),
    ],
)
def test_search_address(key, host, expected):
    assert find_store(key, "").search_url(" Té  & taza", host) == expected
