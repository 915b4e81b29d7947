"""The classifier alone: nothing here connects anywhere."""

import pytest

from scraping.failures import Reason
from scraping.fetch import loop
from scraping.fetch.guard import AddressGuard, is_public
from scraping.fetch.target import Target
from tests.scraping.fetch.fetching import failure_of

NOT_PUBLIC = """0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.1.1 172.16.0.1 192.0.0.9 192.168.1.1 198.18.0.1
224.0.0.1 255.255.255.255 :: ::1 fe80::1%eth0 fd00::1 fec0::1 ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1
::ffff:100.64.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1:: 2001::1 2001:db8::1"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_address_is_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize(
    "address", ["93.184.216.34", "2606:2800::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"]
)
def test_address_is_public(address):
    assert is_public(address)


@pytest.mark.parametrize(
    "host", ["2130706433", "0x7f.1", "0177.0.0.1", "127.1", "127.0.0.1.", "127.0.0.1\\@a.test"]
)
def test_every_spelling_of_an_address_reaches_the_guard_as_that_address(host):
    assert Target.parse(f"http://{host}/").host == "127.0.0.1"


def test_operator_opens_networks_and_single_ports():
    guard = AddressGuard.from_text(" 10.1.2.3/16, fd00::/8 ,", "127.0.0.1:8001,[::1]:8002")

    assert (
        guard.allows("10.1.9.9", 80) and guard.allows("::ffff:10.1.9.9", 80) and guard.allows("fd00::2", 80)
    )
    assert guard.allows("127.0.0.1", 8001) and guard.allows("::1", 8002)
    assert not guard.allows("10.2.0.1", 80)
    assert not guard.allows("127.0.0.1", 8002)


@pytest.mark.parametrize(
    ("networks", "endpoints"), [("intranet", ""), ("10.0.0.0/40", ""), ("", "127.0.0.1")]
)
def test_malformed_setting_is_quoted_with_an_example(networks, endpoints):
    with pytest.raises(ValueError, match=f"'{networks or endpoints}' is not .* such as"):
        AddressGuard.from_text(networks, endpoints)


def test_name_with_mixed_addresses_keeps_the_public_ones_but_is_refused_behind_a_proxy(names):
    names["mixed.test"] = lambda: ["10.0.0.1", "93.184.216.34"]

    assert loop.run(AddressGuard().resolve("mixed.test", 80)) == ["93.184.216.34"]
    failure = failure_of(loop.run, AddressGuard().check_behind_proxy("mixed.test", 80))
    assert failure.reason == Reason.ADDRESS_REFUSED
