import base64
import hashlib
import shlex
import socket
import ssl

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from scraping.fetch import dns
from scraping.fetch.browser import rendering, visit
from scraping.fetch.browser.pool import BrowserPool
from scraping.fetch.connections import tls_context
from scraping.fetch.guard import AddressGuard
from scraping.fetch.http import HttpSession
from tests.scraping.fetch.fetching import request
from tests.servers.misbehaving import MisbehavingShop
from tests.servers.proxy import LocalProxy


class PortGuard(AddressGuard):
    """Opens loopback except for the ports that a test closes, so that one browser serves all tests."""

    def __init__(self):
        super().__init__()
        self.closed_ports = set()

    def _opened(self, text, port):
        return text == "127.0.0.1" and port not in self.closed_ports


@pytest.fixture(scope="session")
def guard():
    return PortGuard()


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """The only host names that resolve, each with a function that gives its addresses."""
    known = {"localhost": lambda: ["127.0.0.1"], "127.0.0.1": lambda: ["127.0.0.1"]}
    system = socket.getaddrinfo

    def getaddrinfo(host, *arguments, **options):
        if host not in known:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return [record for address in known[host]() for record in system(address, *arguments, **options)]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    monkeypatch.setattr(dns, "CACHE_SECONDS", 0)
    return known


@pytest.fixture
def shop():
    with MisbehavingShop() as server:
        yield server


@pytest.fixture
def other_shop():
    with MisbehavingShop() as server:
        yield server


@pytest.fixture
def private_server(guard):
    with MisbehavingShop() as server:
        guard.closed_ports.add(server.port)
        yield server
        guard.closed_ports.clear()


@pytest.fixture
def proxy():
    with LocalProxy() as server:
        yield server


@pytest.fixture
def closed_port():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield bound.getsockname()[1]


@pytest.fixture(scope="session")
def certificate():
    authority = trustme.CA()
    authority.configure_trust(tls_context())
    return authority.issue_cert("127.0.0.1")


@pytest.fixture
def tls(certificate):
    return _server_context(certificate)


@pytest.fixture
def tls_shop(tls):
    with MisbehavingShop(tls=tls) as server:
        yield server


@pytest.fixture
def untrusted_shop():
    with MisbehavingShop(tls=_server_context(trustme.CA().issue_cert("127.0.0.1"))) as server:
        yield server


@pytest.fixture
def session(guard):
    with HttpSession(guard) as opened:
        yield opened


@pytest.fixture
def http(session):
    return lambda url, **options: session.fetch(request(url, **options))


@pytest.fixture(scope="package")
def pool(chromium, guard, certificate, tmp_path_factory):
    """A started pool whose Chromium trusts the tests' one certificate."""
    key = x509.load_pem_x509_certificate(certificate.cert_chain_pems[0].bytes()).public_key()
    digest = hashlib.sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).digest()
    trust = f"--ignore-certificate-errors-spki-list={base64.b64encode(digest).decode()}"
    wrapper = tmp_path_factory.mktemp("browser") / "chromium"
    wrapper.write_text(f'#!/bin/sh\nexec {shlex.quote(chromium)} {trust} "$@"\n')
    wrapper.chmod(0o755)
    with BrowserPool(guard, executable=str(wrapper), contexts=2) as started, MisbehavingShop() as server:
        started.fetch(request(f"{server.url}/page"))
        yield started


@pytest.fixture
def browser(pool):
    cookies = []
    return lambda url, **options: pool.fetch(request(url, **options), cookies)


@pytest.fixture(params=["http", "browser"])
def fetch(request, monkeypatch):
    """Each fetcher in turn, for pages that have no scripts to wait for."""
    monkeypatch.setattr(rendering, "QUIET_SECONDS", 0)
    monkeypatch.setattr(rendering, "SHELL_QUIET_SECONDS", 0)
    return request.getfixturevalue(request.param)


def _server_context(certificate):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    certificate.configure_cert(context)
    return context


@pytest.fixture
def patient_browser(monkeypatch):
    """A busy machine must not make Chromium look frozen."""
    monkeypatch.setattr(visit, "_SNAPSHOT_SECONDS", 3)
    monkeypatch.setattr(visit, "_ANSWER_SECONDS", 30)
