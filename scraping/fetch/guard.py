"""Which addresses Gifty may connect to: public ones, and those the operator opened."""

import ipaddress
import re
import socket
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network

from scraping.failures import Reason, ScrapeFailure
from scraping.fetch import dns

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
# Not public, though some Python versions call them global. The last is Azure's host service.
_SPECIAL = [
    ipaddress.ip_network(text) for text in ("192.0.0.0/24", "192.88.99.0/24", "3fff::/20", "168.63.129.16/32")
]


class AddressGuard:
    def __init__(
        self, networks: Iterable[Network] = (), endpoints: Iterable[tuple[Address, int]] = ()
    ) -> None:
        self._networks = tuple(networks)
        self._endpoints = frozenset(endpoints)

    @classmethod
    def from_text(cls, networks: str, endpoints: str = "") -> "AddressGuard":
        """From comma-separated CIDR ranges and `ip:port` pairs."""
        return cls(map(_read_network, _entries(networks)), map(_read_endpoint, _entries(endpoints)))

    def allows(self, address: str, port: int) -> bool:
        return self._opened(address, port) or is_public(address)

    async def resolve(self, host: str, port: int) -> list[str]:
        """The addresses of `host` that may be connected to; there is at least one."""
        addresses = await _addresses(host)
        allowed = [address for address in addresses if self.allows(address, port)]
        if not allowed:
            raise _refusal(host, addresses[0])
        return allowed

    async def check_behind_proxy(self, host: str, port: int) -> None:
        """A proxy picks among a name's addresses itself, so one that is not public refuses the name."""
        addresses = await _addresses(host)
        if any(self._opened(address, port) for address in addresses):
            return
        for address in addresses:
            if not is_public(address):
                raise _refusal(host, address)

    def _opened(self, text: str, port: int) -> bool:
        address = _read_address(text)
        return (address, port) in self._endpoints or any(address in network for network in self._networks)


def is_public(text: str) -> bool:
    address = _read_address(text)
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            address = IPv4Address(int(address) & 0xFFFFFFFF)
        elif address.sixtofour:
            address = address.sixtofour
        elif address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in net for net in _SPECIAL)


@lru_cache(maxsize=4096)
def is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


@lru_cache(maxsize=4096)
def _read_address(text: str) -> Address:
    address = ipaddress.ip_address(text)
    return getattr(address, "ipv4_mapped", None) or address


async def _addresses(host: str) -> list[str]:
    if is_address(host):
        return [host]
    try:
        return await dns.lookup(host)
    except socket.gaierror:
        detail = f"The host name {host} could not be resolved."
        raise ScrapeFailure(Reason.FETCH_FAILED, detail, retryable=True) from None


def _refusal(host: str, address: str) -> ScrapeFailure:
    subject = host if host == address else f"{host} resolves to {address}, which"
    detail = f"{subject} is not a public address. To fetch it, add its network to GIFTY_ALLOW_NETWORKS."
    return ScrapeFailure(Reason.ADDRESS_REFUSED, detail)


def _entries(text: str) -> list[str]:
    return re.findall(r"[^\s,;\"']+", text)


def _read_network(text: str) -> Network:
    try:
        return ipaddress.ip_network(text, strict=False)
    except ValueError:
        raise ValueError(
            f"{text!r} is not a network. Give CIDR ranges with commas between, such as 10.0.0.0/8,::1/128."
        ) from None


def _read_endpoint(text: str) -> tuple[Address, int]:
    host, _, port = text.rpartition(":")
    host = host.strip("[]")
    if not (is_address(host) and port.isdecimal() and 0 < int(port) < 65536):
        raise ValueError(f"{text!r} is not an IP address with a port, such as 127.0.0.1:8001.")
    return _read_address(host), int(port)
