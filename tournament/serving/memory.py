"""What keeps a web process small."""

import ctypes
import importlib.util
import platform
import sys
import threading
import time
from collections.abc import Callable, Mapping
from importlib import import_module
from types import ModuleType
from typing import Any

import django
from django.db.backends.signals import connection_created

_REST_FRAMEWORK_EXTRAS = ("django.contrib.postgres", "requests", "yaml", "markdown", "pygments")
_M_MMAP_THRESHOLD = -3
_TRIM_SECONDS = 2
_ADMIN_DOCS = "django.contrib.admindocs.views"
_PASSKEYS = "allauth.mfa.webauthn.internal.auth"


def return_freed_memory() -> None:
    """glibc would keep what a rush needed, and twice a password hash's 7 MB for every thread."""
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        glibc = ctypes.CDLL(None)
        glibc.mallopt(_M_MMAP_THRESHOLD, 2**20)

        def trim() -> None:
            while True:
                time.sleep(_TRIM_SECONDS)
                glibc.malloc_trim(0)

        threading.Thread(target=trim, daemon=True).start()


def set_up_django() -> None:
    """Without the libraries that Django, DRF and allauth load and no request calls."""
    _import_with("django.db.models", {"sqlparse": _Deferred("sqlparse")})
    django.setup()
    _import_with("rest_framework.compat", dict.fromkeys(_REST_FRAMEWORK_EXTRAS))
    _import_with("rest_framework.schemas", {_ADMIN_DOCS: _Deferred(_ADMIN_DOCS)})
    _import_on_first_use(_PASSKEYS)
    connection_created.connect(_shrink_sqlite_cache)


class _Deferred(ModuleType):
    """Stands in for a module of which only functions are used, and loads it at the first call."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *given, **named: getattr(import_module(self.__name__), name)(*given, **named)


def _import_with(name: str, stand_ins: Mapping[str, Any]) -> None:
    """Other modules can still import the real ones later. None hides a module."""
    placed = {key: stand_in for key, stand_in in stand_ins.items() if key not in sys.modules}
    sys.modules.update(placed)
    try:
        import_module(name)
    finally:
        for key in placed:
            del sys.modules[key]


def _import_on_first_use(name: str) -> None:
    spec = importlib.util.find_spec(name)
    if spec and spec.loader and name not in sys.modules:
        spec.loader = importlib.util.LazyLoader(spec.loader)
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        package, _, child = name.rpartition(".")
        setattr(sys.modules[package], child, module)


def _shrink_sqlite_cache(connection: Any, **signal: Any) -> None:
    """Each thread has a connection, and the system caches the same pages once for all."""
    if connection.vendor == "sqlite":
        connection.connection.execute("PRAGMA cache_size = -256")
