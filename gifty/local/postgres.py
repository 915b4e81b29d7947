"""The private PostgreSQL."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psycopg

from gifty.local import StackError, programs
from gifty.local.account import unprivileged_access
from gifty.local.home import private_folder, write_private
from gifty.local.ports import LOOPBACK
from gifty.local.server import Server

# Under the plain C locale, Cyrillic has no trigrams and no upper case.
LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
OPTIONS = {
    "listen_addresses": LOOPBACK,
    "unix_socket_directories": "",
    "max_connections": "200",
    "jit": "off",
}


class Postgres(Server):
    name = "PostgreSQL"
    setting = "DATABASE_URL"
    stop_signal = signal.SIGINT  # a clean shutdown that does not wait for clients to leave

    def __init__(self, folder: Path, *, durable: bool = True) -> None:
        super().__init__(folder)
        self.durable = durable
        self.root = folder / "postgresql"
        self.data = self.root / "data"

    @property
    def url(self) -> str:
        return self.url_of("gifty")

    def url_of(self, database: str) -> str:
        return f"postgresql://gifty:{self.password}@{LOOPBACK}:{self.port}/{database}"

    def launch(self) -> None:
        program = self.programs_folder() / "postgres"
        if not self.data.exists():
            self._create_cluster(program.parent)
        self._require_same_version(program)
        self._forget_dead_postmaster()
        options = {**OPTIONS, "port": self.port, "fsync": "on" if self.durable else "off"}
        flags = [f"--{name}={value}" for name, value in options.items()]
        with unprivileged_access(self.root) as (root, account):
            self.daemon.start([program, "-D", root / "data", *flags], cwd="/", env=_environment(), **account)

    def answers(self) -> bool:
        try:
            with psycopg.connect(self.url_of("postgres"), autocommit=True, connect_timeout=5) as connection:
                if not connection.execute("SELECT FROM pg_database WHERE datname = 'gifty'").rowcount:
                    connection.execute("CREATE DATABASE gifty")
        except psycopg.OperationalError as error:
            if "password authentication failed" in str(error):
                raise StackError(
                    f"The database in {self.data} rejects the password in {self._password_file}. "
                    "Put back the file that was made with it."
                ) from error
            return False
        return True

    def programs_folder(self) -> Path:
        if not self.data.exists():
            self._program_file.unlink(missing_ok=True)
        chosen = programs.chosen_postgres_folder()
        return chosen or self.kept_program(lambda: programs.postgres_folder() / "postgres").parent

    def _create_cluster(self, folder: Path) -> None:
        # Built aside, so that an interrupted first start leaves no half-made cluster.
        draft = private_folder(self.root) / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        write_private(self.root / "password", self.password)
        flags = ["--username=gifty", "--auth=scram-sha-256", "--encoding=UTF8", f"--locale={LOCALE}"]
        if not self.durable:
            flags.append("--no-sync")
        with unprivileged_access(self.root) as (root, account):
            command = [
                f"{folder}/initdb",
                f"--pgdata={root / draft.name}",
                f"--pwfile={root}/password",
                *flags,
            ]
            made = subprocess.run(
                command, cwd="/", env=_environment(), capture_output=True, text=True, **account
            )
        (self.root / "password").unlink()
        if made.returncode:
            raise StackError(f"Cannot create a database in {self.root}: {' '.join(made.stderr.split())}")
        draft.rename(self.data)

    def _require_same_version(self, program: Path) -> None:
        stored = (self.data / "PG_VERSION").read_text().strip()
        available = programs.major_version(program)
        if stored != str(available):
            raise StackError(
                f"{self.data} was made by PostgreSQL {stored}, and this is PostgreSQL {available}. "
                f"To move it: (1) install PostgreSQL {stored} and run "
                f"`GIFTY_POSTGRES_BIN=<its bin folder> gifty backup gifty.dump`, "
                f"(2) rename {self.root}, (3) run `gifty restore gifty.dump`."
            )

    def _forget_dead_postmaster(self) -> None:
        """After a crash or a reboot, PostgreSQL takes a zombie or a reused pid for a running server."""
        pid_file = self.data / "postmaster.pid"
        with suppress(FileNotFoundError):
            if pid_file.read_text().partition("\n")[0] in ("", str(self.daemon.pid)):
                pid_file.unlink()


def _environment() -> dict[str, str]:
    """None of the user's PG* variables or secrets."""
    return {"PATH": os.defpath, "LC_ALL": LOCALE, "TZ": "UTC"}
