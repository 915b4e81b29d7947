"""The `gifty` command. Django is imported only for the commands that need it."""

import importlib
import importlib.metadata
import os
import signal
import sys
from collections.abc import Sequence

from gifty.local import StackError

COMMANDS = {
    "up": "Run the whole stack here; --demo adds a shop to try it on",
    "crawl": "Crawl one shop now, and optionally write its products to a file",
    "extract": "Read a saved page, with no server and no network",
    "token": "Print an API token",
    "status": "Show what is running, waiting and failing",
    "doctor": "Check the installation and say what to fix",
    "export": "Write the catalogue to a file",
    "import": "Add sources from a file",
    "backup": "Save the database to a file",
    "restore": "Load the database from a backup",
    "web": "Serve the admin and the API",
    "worker": "Crawl what is queued",
    "beat": "Queue the sources that are due",
    "flower": "Serve the Celery monitor",
}
# These are modules of gifty.commands, and run before or without Django.
PLAIN_COMMANDS = {"up", "extract"}


def main(argv: Sequence[str] | None = None) -> int:
    name, *arguments = (sys.argv[1:] if argv is None else argv) or ["help"]
    if name in ("help", "--help", "-h") and arguments and not arguments[0].startswith("-"):
        name, arguments = arguments[0], ["--help"]
    os.environ["DJANGO_SETTINGS_MODULE"] = "gifty.settings"
    try:
        status = _run(name, arguments)
        sys.stdout.flush()
    except StackError as error:
        print(f"gifty: {' '.join(str(error).split())}", file=sys.stderr)
        return error.status
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        # The reader, such as `head`, has all it wants. Python would fail again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except OSError as error:
        print(f"gifty: {error}", file=sys.stderr)
        return 1
    return status


def _run(name: str, arguments: list[str]) -> int:
    if name in ("help", "--help", "-h"):
        print(_overview())
    elif name in ("version", "--version", "-V"):
        print("gifty", importlib.metadata.version("gifty"))
    elif name in PLAIN_COMMANDS:
        return importlib.import_module(f"gifty.commands.{name}").main(arguments) or 0
    else:
        importlib.import_module("gifty.commands.managed").run(name, arguments)
    return 0


def _overview() -> str:
    own = "\n".join(f"  {name:<9}{summary}" for name, summary in COMMANDS.items())
    return (
        "usage: gifty COMMAND [options]\n\n"
        "Keeps shops' product catalogues fresh in PostgreSQL. Start with `gifty up --demo`.\n\n"
        f"{own}\n\n"
        "Django's commands work too: migrate, createsuperuser, changepassword, check, shell and the rest.\n"
        "`gifty COMMAND --help` explains one; `gifty --version` prints the version."
    )
