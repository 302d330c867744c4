"""Keeps about 30 MB of libraries that Truecast does not use out of each web process."""

import importlib
import importlib.util
import sys

_REST_FRAMEWORK_EXTRAS = ("django.contrib.postgres", "requests", "yaml", "markdown", "pygments")
_PASSKEYS = "allauth.mfa.webauthn.internal.auth"


def skip_unused_libraries() -> None:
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
