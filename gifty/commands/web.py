import gc
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from django.core.wsgi import get_wsgi_application
from django.db import connection
from gunicorn.app.base import BaseApplication

from gifty.cli import options
from gifty.local import ports

# Beyond the threads that waiting scrape calls may take, so that those never starve the admin.
SPARE_THREADS = 16
# Gunicorn's lines go through Gifty's formatter, without one for every request.
GUNICORN_LOGGERS = {
    "gunicorn.error": {"level": "INFO", "handlers": [], "propagate": True},
    "gunicorn.access": {"level": "WARNING"},
    "gunicorn.http": {"level": "ERROR"},
}


class Command(BaseCommand):
    help = "Serve the admin and the API."

    def add_arguments(self, parser: ArgumentParser) -> None:
        options.add_address(parser, port=8000)
        parser.add_argument("--processes", type=options.count, default=2, help="default: %(default)s")

    def handle(self, *, host: str, port: int, processes: int, **_: Any) -> None:
        ports.require_free(host, port)
        application = get_wsgi_application()
        # A pool's sockets and threads do not survive the fork.
        connection.close()
        connection.close_pool()  # type: ignore[attr-defined]
        # What is loaded by now lives for ever. Left to the collector, it stalls a request now and then.
        gc.freeze()
        Gunicorn(
            application,
            bind=ports.host_and_port(host, port),
            workers=processes,
            worker_class="gthread",
            threads=settings.SCRAPE_CONCURRENCY + SPARE_THREADS,
            graceful_timeout=5,
            limit_request_line=8190,
            control_socket_disable=True,
            logconfig_dict={**settings.LOGGING, "loggers": GUNICORN_LOGGERS},
        ).run()


class Gunicorn(BaseApplication):
    def __init__(self, application: Any, **config: Any) -> None:
        self._application = application
        self._config = config
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._config.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return self._application
