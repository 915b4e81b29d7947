"""Waiting until the roles really answer."""

import http.client
import time
from collections.abc import Callable, Iterable, Sequence
from socket import gethostname

import psutil
from django.db import OperationalError, connection
from kombu.exceptions import OperationalError as BrokerError
from redis import RedisError

from gifty.local import StackError
from gifty.local.roles import Role

READY_SECONDS = 300
# A part's name, and whether it answers yet.
Probe = tuple[str, Callable[[], bool]]


def wait_until_ready(roles: Sequence[Role], probes: Iterable[Probe]) -> None:
    deadline = time.monotonic() + READY_SECONDS
    for name, answers in probes:
        while not answers():
            # Dying once may be bad luck; dying again is a fault that restarts will not mend.
            if failing := next((role for role in roles if role.deaths > 1), None):
                daemon = failing.daemon
                raise StackError(f"{failing.name} does not start: {daemon.last_words()}. See {daemon.log}.")
            if time.monotonic() > deadline:
                logs = roles[0].daemon.log.parent
                raise StackError(f"{name} did not answer within {READY_SECONDS} s. See its log in {logs}.")
            time.sleep(0.2)


def serves(role: Role, host: str, port: int, path: str) -> bool:
    # Another program may have taken the port while the role was starting, and answer in its place.
    if not _listens(role, port):
        return False
    client = http.client.HTTPConnection(host, port, timeout=10)
    try:
        client.request("GET", path, headers={"Host": "localhost"})
        return client.getresponse().status == http.HTTPStatus.OK
    except (OSError, http.client.HTTPException):
        return False
    finally:
        client.close()


def worker_answers() -> bool:
    from gifty.celery_app import app  # reads the settings, which are complete only once the servers run

    try:
        return bool(app.control.ping(timeout=0.5, limit=1))
    except (BrokerError, RedisError):
        return False


def has_heartbeat(role: Role) -> bool:
    """From this very process: a row of one that was killed looks alive for a while."""
    from crawling.models import Process  # needs Django set up

    try:
        return Process.objects.alive().filter(name__endswith=f"-{role.daemon.pid}@{gethostname()}").exists()
    except OperationalError:
        return False
    finally:
        connection.close()


def _listens(role: Role, port: int) -> bool:
    try:
        sockets = psutil.Process(role.daemon.pid).net_connections("tcp")
    except psutil.Error:
        return False
    return any(socket.status == psutil.CONN_LISTEN and socket.laddr.port == port for socket in sockets)
