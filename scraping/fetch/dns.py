"""Name lookups that cannot hold each other up."""

import asyncio
import socket
import threading
from concurrent.futures import Future

CACHE_SECONDS = 30

# Pending and recent lookups. Only the event loop touches this.
_lookups: dict[str, asyncio.Future[list[str]]] = {}


async def lookup(host: str) -> list[str]:
    """The addresses of `host`, or socket.gaierror."""
    if host not in _lookups:
        # A lookup cannot be cancelled, so in a shared pool a few dead name servers would take every thread.
        answer: Future[list[str]] = Future()
        threading.Thread(target=_ask_system, args=(host, answer), name="fetch-dns", daemon=True).start()
        _lookups[host] = asyncio.wrap_future(answer)
        _lookups[host].add_done_callback(lambda done: _forget_later(host, done))
    return await asyncio.shield(_lookups[host])


def _ask_system(host: str, answer: Future[list[str]]) -> None:
    try:
        records = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, ValueError) as error:
        answer.set_exception(socket.gaierror(socket.EAI_NONAME, f"{host}: {error}"))
    else:
        answer.set_result(list(dict.fromkeys(str(record[4][0]) for record in records)))


def _forget_later(host: str, done: asyncio.Future[list[str]]) -> None:
    if done.exception():
        del _lookups[host]
    else:
        done.get_loop().call_later(CACHE_SECONDS, _lookups.pop, host)
