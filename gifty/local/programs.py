"""Finding the PostgreSQL and Redis programs: conda-forge's, fetched once, or else the machine's own."""

import functools
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from gifty.local import StackError, locks

POSTGRES_MAJOR = 17
OLDEST_POSTGRES = 14  # Django's minimum
PACKAGES = [f"postgresql={POSTGRES_MAJOR}", "redis-server"]
DOWNLOAD_SECONDS = 600
# Root's own cache is closed to the account that runs PostgreSQL.
MACHINE_CACHE = Path("/var/cache/gifty")
INSTALLED_POSTGRES = [
    "usr/lib/postgresql/*/bin/initdb",
    "usr/pgsql-*/bin/initdb",
    "opt/homebrew/opt/postgresql@*/bin/initdb",
    "usr/local/opt/postgresql@*/bin/initdb",
]


def postgres_folder() -> Path:
    """The folder that holds `postgres` and `initdb`."""
    if folder := chosen_postgres_folder() or downloaded_folder():
        return folder
    found = [shutil.which("initdb"), *(path for glob in INSTALLED_POSTGRES for path in Path("/").glob(glob))]
    folders = [Path(path).resolve().parent for path in found if path]
    usable = [folder for folder in folders if major_version(folder / "postgres") >= OLDEST_POSTGRES]
    if not usable:
        raise _unavailable(f"PostgreSQL {OLDEST_POSTGRES} or later", "DATABASE_URL")
    return max(usable, key=lambda folder: major_version(folder / "postgres"))


def chosen_postgres_folder() -> Path | None:
    chosen = os.environ.get("GIFTY_POSTGRES_BIN", "").strip()
    if not chosen:
        return None
    folder = Path(chosen).expanduser().absolute()
    if not major_version(folder / "postgres"):
        raise StackError(f"GIFTY_POSTGRES_BIN is {chosen}, which holds no working `postgres` program.")
    return folder


def redis_program() -> Path:
    if folder := downloaded_folder():
        return folder / "redis-server"
    if installed := shutil.which("redis-server") or shutil.which("valkey-server"):
        return Path(installed)
    raise _unavailable("Redis or Valkey", "REDIS_URL")


def major_version(program: Path) -> int:
    """A PostgreSQL program's major version, or 0 if it does not run."""
    try:
        printed = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    except OSError:
        return 0
    match = re.search(r"\(PostgreSQL\) (\d+)", printed)
    return int(match[1]) if match else 0


@functools.cache
def downloaded_folder() -> Path | None:
    name = f"servers-{POSTGRES_MAJOR}"
    for cache in (MACHINE_CACHE, _own_cache()):
        if os.access(cache / name / "complete", os.R_OK):
            return cache / name / "bin"
    try:
        _download(_own_cache() / name)
    except (OSError, subprocess.SubprocessError):
        print("The download failed; looking for servers installed on this machine.", file=sys.stderr)
        return None
    return _own_cache() / name / "bin"


def _own_cache() -> Path:
    if os.geteuid() == 0:
        return MACHINE_CACHE
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gifty"


def _download(prefix: Path) -> None:
    prefix.parent.mkdir(parents=True, exist_ok=True)
    prefix.parent.chmod(0o755)
    with locks.locked(prefix.parent / "download.lock"):
        if (prefix / "complete").exists():
            return
        print("Downloading PostgreSQL and Redis from conda-forge (about 50 MB, once).", file=sys.stderr)
        shutil.rmtree(prefix, ignore_errors=True)
        with (prefix.parent / "download.log").open("wb") as log:
            # A process of its own can be timed out, and takes the installer's threads with it.
            command = [sys.executable, "-P", "-m", "gifty.local.download", str(prefix), *PACKAGES]
            subprocess.run(command, stdout=log, stderr=log, umask=0o022, timeout=DOWNLOAD_SECONDS, check=True)
        (prefix / "complete").touch()
        (prefix / "complete").chmod(0o644)


def _unavailable(what: str, setting: str) -> StackError:
    return StackError(
        f"{what} is not installed and could not be downloaded (see {_own_cache() / 'download.log'}). "
        f"Install it, or set {setting} to a server of your own."
    )
