"""The real settings, pointed at throwaway servers before anything can read the user's own."""

import atexit
import os
import secrets
import shutil
import tempfile
from pathlib import Path

from gifty.local.ports import free_port
from gifty.local.postgres import Postgres
from gifty.local.redis import Redis

KEPT_VARIABLES = {"GIFTY_CHROMIUM", "GIFTY_POSTGRES_BIN"}

folder = Path(tempfile.mkdtemp(prefix="gifty-tests-"))
atexit.register(shutil.rmtree, folder, ignore_errors=True)
# Only their addresses are chosen here. Fixtures start them when a test needs them.
postgres = Postgres(folder, durable=False)
redis = Redis(folder)

for name in [name for name in os.environ if name.startswith(("GIFTY_", "PG", "CELERY_", "FLOWER_"))]:
    if name not in KEPT_VARIABLES:
        del os.environ[name]
os.environ.update(GIFTY_HOME=str(folder / "home"), DATABASE_URL=postgres.url, REDIS_URL=redis.url)
# No test may call a real bank or Telegram.
os.environ.update(GIFTY_ECB_RATES_URL="off", GIFTY_CBR_RATES_URL="off")
os.environ["GIFTY_TELEGRAM_API"] = f"http://127.0.0.1:{free_port()}"

from gifty.settings import *  # noqa: E402, F403

SECRET_KEY = secrets.token_hex(32)
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
