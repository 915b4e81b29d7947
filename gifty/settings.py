"""Every setting, read from the environment. docs/settings.md describes them."""

import re
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from gifty import environment as env
from gifty.api.options import REST_FRAMEWORK, SPECTACULAR_SETTINGS  # noqa: F401
from gifty.dashboard.options import UNFOLD  # noqa: F401
from gifty.logs import logging_config

# Servers. The `gifty` command fills in these three variables when they are unset.
SECRET_KEY = env.read("GIFTY_SECRET_KEY", "")
REDIS_URL = env.read("REDIS_URL", "", env.redis_url)
# Left empty, Django makes no connection, so `check` and `makemigrations` need no server.
DATABASES: dict[str, Any] = {}
if _database := env.read("DATABASE_URL", None, env.database):
    _pool = {"min_size": 1, "max_size": env.read("GIFTY_DATABASE_POOL", 10, env.count), "timeout": 10}
    _options = {"connect_timeout": 10, "fallback_application_name": "gifty", **_database.get("OPTIONS", {})}
    DATABASES["default"] = {**_database, "OPTIONS": {**_options, "pool": _pool}}

# Crawling
ALLOW_NETWORKS = env.read("GIFTY_ALLOW_NETWORKS", "", env.networks)
ALLOW_ENDPOINTS = env.read("GIFTY_ALLOW_ENDPOINTS", "", env.endpoints)
USER_AGENT = env.read("GIFTY_USER_AGENT", "Gifty/0.1 (self-hosted catalogue crawler)", env.header)
CHROMIUM = env.read("GIFTY_CHROMIUM", "")
BROWSER_CONTEXTS = env.read("GIFTY_BROWSER_CONTEXTS", 4, env.count)
SLICE_SECONDS = env.read("GIFTY_SLICE_SECONDS", 20.0, env.seconds)
LEASE_SECONDS = env.read("GIFTY_LEASE_SECONDS", 20.0, env.seconds)
SCRAPE_CONCURRENCY = env.read("GIFTY_SCRAPE_CONCURRENCY", 16, env.count)
KEEP_RUNS_DAYS = env.read("GIFTY_KEEP_RUNS_DAYS", 30, env.count)

# Currencies
BASE_CURRENCY = env.read("GIFTY_BASE_CURRENCY", "", env.currency)
ECB_RATES_URL = env.read(
    "GIFTY_ECB_RATES_URL", "https://www.ecb.europa.eu/stats/eurofxref/eurofxref-daily.xml", env.address_or_off
)
CBR_RATES_URL = env.read(
    "GIFTY_CBR_RATES_URL", "https://www.cbr.ru/scripts/XML_daily.asp", env.address_or_off
)

# Alerts
TELEGRAM_API = env.read("GIFTY_TELEGRAM_API", "https://api.telegram.org", env.web_address)
ALERT_TIMEOUT = env.read("GIFTY_ALERT_TIMEOUT", 10.0, env.seconds)
# Named here because alerts and crawling may not import each other.
WATCH_PAGE_READER = "crawling.shops.preview.save_page"

# Display
TIME_ZONE = env.read("GIFTY_TIME_ZONE", "UTC", env.time_zone)
LOG_FORMAT = env.read("GIFTY_LOG_FORMAT", "text", env.one_of("text", "json"))
LOGGING = logging_config(LOG_FORMAT)
FLOWER_URL = env.read("GIFTY_FLOWER_URL", "", env.web_address)
FLOWER_LOGIN = env.read("GIFTY_FLOWER_LOGIN", "", env.login)

# The web's address
PUBLIC_URL = env.read("GIFTY_PUBLIC_URL", "", env.origin)
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *env.read("GIFTY_ALLOWED_HOSTS", "").replace(",", " ").split(),
]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(re.sub(r":\d+$", "", urlsplit(PUBLIC_URL).netloc))
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    # Probes and Prometheus come from behind the proxy.
    SECURE_REDIRECT_EXEMPT = [r"^health/?$", r"^metrics/?$"]
    # Under a year, so browsers cannot be told to pin the host for good.
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "gifty",
    "gifty.dashboard",
    "crawling",
    "alerts",
    "comparison",
    "ingestion",
    "sources",
    "unfold.apps.BasicAppConfig",
    "unfold.contrib.filters",
    "unfold.contrib.forms",
    "gifty.dashboard.apps.GiftyAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.forms",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_celery_beat",
    "django_filters",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "gifty.api.middleware.early_errors",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
# Widgets find their templates where pages do.
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A checkout keeps them at its top. The wheel carries them in `gifty`, where APP_DIRS looks.
        "DIRS": [Path(__file__).parent.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
ROOT_URLCONF = "gifty.urls"
LOGIN_REDIRECT_URL = "admin:index"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
STATIC_URL = "/static/"
# Static files are served from the packages themselves, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

# Failed logins are counted in PostgreSQL, so the admin stays guarded while Redis is down.
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_COOLOFF_MESSAGE = "Too many failed logins. Try again in 15 minutes."
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_CLIENT_IP_CALLABLE = "gifty.dashboard.login.client_address"
# No name is kept, since people type passwords into the name's box.
AXES_USERNAME_CALLABLE = lambda *_: ""  # noqa: E731
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = AXES_VERBOSE = False
