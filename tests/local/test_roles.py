import os
import signal

import pytest

from gifty.demo import Shop, serve
from gifty.local import StackError, daemon, readiness
from gifty.local.ports import free_port
from gifty.local.roles import Role, supervised
from tests.waiting import wait_until


def shops(folder):
    """A light role: it starts without Django."""
    ports = [free_port() for _ in range(3)]
    return Role(folder, "shops", list(map(str, ports)), "gifty.demo"), ports[0]


def test_role_is_started_again_when_it_dies_and_stopped_at_the_end(tmp_path):
    role, port = shops(tmp_path)
    with supervised([role]):
        first = role.daemon.pid
        os.kill(first, signal.SIGKILL)
        wait_until(lambda: role.daemon.pid != first and readiness.serves(role, "127.0.0.1", port, "/"))
    assert role.deaths == 1
    assert not role.daemon.is_running()


def test_another_program_on_the_port_does_not_make_a_role_ready(tmp_path):
    role, _ = shops(tmp_path)
    with serve(Shop()) as other, supervised([role]):
        assert not readiness.serves(role, "127.0.0.1", int(other.rpartition(":")[2]), "/")


def test_role_ends_when_its_supervisor_is_gone(tmp_path):
    role, _ = shops(tmp_path)
    role.start()
    role.daemon.child.stdin.close()
    assert role.daemon.wait(60)


def test_role_that_cannot_start_is_reported_with_its_last_words(tmp_path):
    role = Role(tmp_path, "broken", module="no_such_module")
    with supervised([role]), pytest.raises(StackError, match=r"broken does not start: .*No module named"):
        readiness.wait_until_ready([role], [("broken", lambda: False)])


def test_long_log_is_set_aside(tmp_path, monkeypatch):
    monkeypatch.setattr(daemon, "MAX_LOG_BYTES", 3)
    web = daemon.Daemon(tmp_path, "web")
    web.log.parent.mkdir()
    web.log.write_text("earlier")
    web.trim_log()
    assert {path.name: path.read_text() for path in web.log.parent.iterdir()} == {
        "web.log": "",
        "web.log.1": "earlier",
    }
