import os
import signal

import psutil
import psycopg
import pytest
import redis

from gifty.local import StackError, programs
from gifty.local.postgres import Postgres
from gifty.local.redis import Redis
from gifty.local.servers import PrivateServers
from tests.waiting import wait_until


def query(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


def test_data_outlives_a_crash_a_stop_and_a_move_under_a_closed_and_very_long_path(tmp_path):
    tmp_path.chmod(0o700)
    folder = tmp_path / ("long name, é " * 12) / "home"
    postgres = Postgres(folder)
    with PrivateServers(folder).running() as urls:
        query(urls["DATABASE_URL"], "CREATE TABLE kept AS SELECT 42 AS answer")
        crashed = postgres.daemon.pid
        assert psutil.Process(crashed).uids().real != 0
        os.kill(crashed, signal.SIGKILL)
        wait_until(lambda: postgres.daemon.pid != crashed and postgres.answers())
        assert postgres.url == urls["DATABASE_URL"]
    assert not postgres.daemon.is_running()

    with PrivateServers(folder.rename(tmp_path / "moved")).running() as urls:
        assert query(urls["DATABASE_URL"], "SELECT answer FROM kept") == [(42,)]


def test_servers_stop_when_the_last_user_leaves_not_the_first(tmp_path):
    first, second = (PrivateServers(tmp_path, ["REDIS_URL"]).running() for _ in range(2))
    assert first.__enter__() == second.__enter__()
    first.__exit__(None, None, None)
    assert Redis(tmp_path).answers()
    second.__exit__(None, None, None)
    assert not Redis(tmp_path).daemon.is_running()


def test_server_whose_port_was_taken_moves_to_another(tmp_path, redis_server):
    server = Redis(tmp_path)
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / "redis.port").write_text(str(redis_server.port))
    with PrivateServers(tmp_path, ["REDIS_URL"]).running():
        assert server.port != redis_server.port
        assert server.answers()


def test_pid_file_left_by_a_reboot_stops_no_innocent_process(tmp_path):
    server = Redis(tmp_path)
    (tmp_path / "run").mkdir()
    server.daemon.pid_file.write_text(str(os.getpid()))
    server.stop()
    assert not server.daemon.is_running()


def test_nobody_connects_without_the_password(postgres_server, redis_server):
    with pytest.raises(psycopg.OperationalError, match="password"):
        psycopg.connect(postgres_server.url, password="guess")
    with pytest.raises(redis.AuthenticationError):
        redis.Redis(host="127.0.0.1", port=redis_server.port, retry=None).ping()
    assert query(postgres_server.url, "SHOW unix_socket_directories") == [("",)]
    for server in (postgres_server, redis_server):
        process = psutil.Process(server.daemon.pid)
        assert server.password not in " ".join(process.cmdline())
    assert {path.stat().st_mode & 0o077 for path in (postgres_server.folder / "secrets").iterdir()} == {0}


def test_data_of_another_major_version_is_refused_with_the_steps_and_left_alone(tmp_path):
    postgres = Postgres(tmp_path)
    postgres.data.mkdir(parents=True)
    (postgres.data / "PG_VERSION").write_text("13\n")
    with pytest.raises(StackError, match=r"made by PostgreSQL 13.*gifty backup.*rename.*gifty restore"):
        postgres.start()
    assert [path.name for path in postgres.data.iterdir()] == ["PG_VERSION"]


def test_installed_programs_serve_when_nothing_can_be_downloaded(postgres_server, monkeypatch):
    installed = postgres_server.programs_folder()
    monkeypatch.delenv("GIFTY_POSTGRES_BIN", raising=False)
    monkeypatch.setattr(programs, "downloaded_folder", lambda: None)
    monkeypatch.setattr(programs, "INSTALLED_POSTGRES", [])
    monkeypatch.setenv("PATH", str(installed))
    assert programs.postgres_folder() == installed.resolve()

    monkeypatch.setenv("PATH", "")
    with pytest.raises(StackError, match="Install it, or set DATABASE_URL"):
        programs.postgres_folder()
    with pytest.raises(StackError, match="Install it, or set REDIS_URL"):
        programs.redis_program()
