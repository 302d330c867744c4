"""Django's settings, made from the environment. With nothing set, the site is embedded."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url

from forecasting import limits
from tournament.machinery import sizes
from tournament.machinery.environment import (
    BOUND_HOST,
    read_environment,
    stored_secret_key,
    verified_redis_url,
)
from tournament.settings.accounts import *  # noqa: F403
from tournament.settings.accounts import ACCOUNT_APPS
from tournament.settings.mail import *  # noqa: F403

ENV = read_environment()
_PACKAGE = Path(__file__).resolve().parents[1]
DATA_DIR = Path(ENV.data_dir).expanduser()
if not (ENV.secret_key and ENV.database_url):
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

DEBUG = ENV.debug
SECRET_KEY = ENV.secret_key or stored_secret_key(DATA_DIR)
SITE_URL = (ENV.url or "").rstrip("/")
DRAND_RELAY = ENV.drand_relay
API_RATE = ENV.api_rate
ROOT_URLCONF = "tournament.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("de", "Deutsch"), ("es", "Español"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [_PACKAGE / "locale"]
LANGUAGE_COOKIE_AGE = 365 * 86400

INSTALLED_APPS = [
    "tournament.outbox",
    "tournament.experts",
    "tournament.activity",
    "tournament.branding",
    "tournament.tournaments",
    "tournament.ledger",
    "tournament.entries",
    "tournament.events",
    "tournament.forecasts",
    "tournament.comments",
    "tournament.resolution",
    "tournament.draws",
    "tournament.standings",
    "tournament.prices",
    "tournament.machinery",
    "tournament.lab",
    "tournament.reports",
    "tournament.grades",
    "tournament.briefing",
    "tournament.panels",
    "tournament.notices",
    "tournament.inbox",
    "tournament.transfer",
    "tournament.demo",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    *ACCOUNT_APPS,
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "tournament.pages.health.answer_probes",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "tournament.pages.language.follow_reader",
    "tournament.machinery.server.middleware.limit_forms",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "tournament.activity.middleware.note_actor",
    "tournament.machinery.sent_twice.OnceOnly",
    "tournament.pages.unsent_forms.keep_unsent_forms",
    "tournament.pages.middleware.PageMiddleware",
    "tournament.pages.accounts.gate.SignInGate",
]

# Data

if ENV.database_url:
    DATABASES: dict[str, Any] = {
        "default": dj_database_url.parse(
            ENV.database_url,
            conn_max_age=600,
            conn_health_checks=True,
            disable_server_side_cursors=True,  # PgBouncer would lose them between transactions
        )
    }
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "truecast.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # A deferred transaction that upgrades to a write fails at once instead of waiting.
                "transaction_mode": "IMMEDIATE",
                "timeout": 120,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    }
# Sign-in limits are shared through the database, so that the site works with Redis down.
CACHE_TABLE = "shared_cache"
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": CACHE_TABLE,
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    "pages": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
}
DATA_UPLOAD_MAX_MEMORY_SIZE = sizes.BODY_BYTES
DATA_UPLOAD_MAX_NUMBER_FIELDS = 25 * limits.FORECASTS_PER_REQUEST

# Pages

_TEMPLATES = _PACKAGE / "templates"  # where the wheel puts them
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_TEMPLATES if _TEMPLATES.is_dir() else _PACKAGE.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "tournament.pages.formatting",
                "tournament.pages.forecast_text",
                "tournament.pages.prices.words",
                "django.templatetags.i18n",
                "django.templatetags.l10n",
                "django.templatetags.static",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "tournament.pages.forms.Renderer"
STATIC_URL = "/static/"
STATICFILES_DIRS = [_PACKAGE / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_AUTOREFRESH = DEBUG
CSRF_FAILURE_VIEW = "tournament.pages.errors.stale_form"

# Security

_IS_HTTPS = SITE_URL.startswith("https:")
if SITE_URL:
    ALLOWED_HOSTS = [urlsplit(SITE_URL).hostname or ""]
elif os.environ.get(BOUND_HOST, "127.0.0.1") in ("127.0.0.1", "::1", "localhost"):
    ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
else:
    # The operator opened it to the network. A false Host poisons no mail: mail needs the URL set.
    ALLOWED_HOSTS = ["*"]
PASSWORD_HASHERS = [
    "tournament.machinery.passwords.Argon2Hasher",
    "django.contrib.auth.hashers.PBKDF2PasswordHasher",  # replaced at the account's next sign-in
]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _IS_HTTPS
SECURE_HSTS_SECONDS = 365 * 86400 if _IS_HTTPS else 0
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if ENV.proxies else None
# HSTS for subdomains, and preloading, bind hosts that are not Truecast's to speak for.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}

# Background work

IS_EMBEDDED = not ENV.redis_url
CELERY_BROKER_URL = verified_redis_url(ENV.redis_url or "memory://localhost")
CELERY_TASK_ALWAYS_EAGER = IS_EMBEDDED

# API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["tournament.api.authentication.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["tournament.api.authentication.TokenPermission"],
    "DEFAULT_PARSER_CLASSES": ["tournament.api.encoding.Parser"],
    "DEFAULT_RENDERER_CLASSES": ["tournament.api.encoding.Renderer"],
    "DEFAULT_THROTTLE_CLASSES": ["tournament.api.throttling.MinuteThrottle"],
    "DEFAULT_SCHEMA_CLASS": "tournament.api.schema.Schema",
    "EXCEPTION_HANDLER": "tournament.api.errors.handle",
    "NUM_PROXIES": ENV.proxies,
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Truecast",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"validatorUrl": None},
    "POSTPROCESSING_HOOKS": [],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "()": "tournament.machinery.logs.RedactingFormatter",
            "fmt": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
    },
}
