"""What keeps a web process small."""

import ctypes
import importlib
import importlib.util
import platform
import sys

_REST_FRAMEWORK_EXTRAS = ("django.contrib.postgres", "requests", "yaml", "markdown", "pygments")
_M_MMAP_THRESHOLD = -3
_PASSKEYS = "allauth.mfa.webauthn.internal.auth"


def return_large_blocks() -> None:
    """Once glibc has freed a password hash's 7 MB, it would keep twice that for every thread."""
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 2**20)


def skip_unused_libraries() -> None:
    """DRF and allauth would load about 20 MB that Truecast never calls."""
    _import_without("rest_framework.compat", _REST_FRAMEWORK_EXTRAS)
    _import_on_first_use(_PASSKEYS)


def _import_without(name: str, extras: tuple[str, ...]) -> None:
    """The module loads whichever of them it can find. Others can still import them later."""
    hidden = [extra for extra in extras if extra not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        importlib.import_module(name)
    finally:
        for extra in hidden:
            del sys.modules[extra]


def _import_on_first_use(name: str) -> None:
    spec = importlib.util.find_spec(name)
    if spec and spec.loader and name not in sys.modules:
        spec.loader = importlib.util.LazyLoader(spec.loader)
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        package, _, child = name.rpartition(".")
        setattr(sys.modules[package], child, module)
