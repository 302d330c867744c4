"""The settings that an operator can choose. docs/reference/settings.md describes each."""

import contextlib
import difflib
import os
import re
import secrets
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, TypeAlias
from urllib.parse import parse_qsl, urlencode, urlsplit

import msgspec
import platformdirs

from forecasting.errors import InvalidInput

PREFIX = "TRUECAST_"
BOUND_HOST = "_TRUECAST_BOUND_HOST"
"""How `serve` tells its web processes the address that it listens on."""
SERVER = "_TRUECAST_SERVER"
"""How it tells them the name under which they report."""
_UNPREFIXED = ("database_url", "redis_url")
# Kubernetes sets these for each service whose name starts with "truecast".
_INJECTED = re.compile(r"_SERVICE_(HOST|PORT)\w*=|_PORT_\d+_\w+=|_PORT=(tcp|udp|sctp)://")

Address: TypeAlias = Annotated[str, msgspec.Meta(pattern=r"^https?://[^/\s]+(/\S*)?$")]


class Environment(msgspec.Struct, frozen=True):
    database_url: Annotated[str, msgspec.Meta(pattern="^postgres(ql)?://")] | None = None
    redis_url: Annotated[str, msgspec.Meta(pattern="^rediss?://")] | None = None
    data_dir: str = platformdirs.user_data_dir("truecast", appauthor=False)
    secret_key: Annotated[str, msgspec.Meta(min_length=50)] | None = None
    url: Annotated[str, msgspec.Meta(pattern=r"^https?://[^/\s]+/?$")] | None = None
    proxies: Annotated[int, msgspec.Meta(ge=0, le=9)] = 0
    workers: Annotated[int, msgspec.Meta(ge=1, le=64)] = 1
    api_rate: Annotated[int, msgspec.Meta(ge=1)] = 1200
    smtp_url: Annotated[str, msgspec.Meta(pattern=r"^smtp(s|\+plain)?://")] | None = None
    mail_from: str | None = None
    oidc_url: Address | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: str | None = None
    oidc_name: str = "Single sign-on"
    oidc_domains: str | None = None
    password_signup: bool = True
    require_sign_in: bool = False
    drand_relay: Address = "https://api.drand.sh"
    debug: bool = False


def variable(field: str) -> str:
    return field.upper() if field in _UNPREFIXED else PREFIX + field.upper()


VARIABLES = {variable(field.name): field for field in msgspec.structs.fields(Environment)}
_NEEDS = {
    "smtp_url": ("url", "mail_from"),
    "oidc_url": ("oidc_client_id", "oidc_client_secret"),
    "oidc_domains": ("oidc_url",),
    "redis_url": ("database_url",),
}
_DOMAIN = re.compile(r"[\w-]+(\.[\w-]+)+")
_ANY_TENANT = re.compile(r"//login\.[\w.]*microsoftonline\.\w+/(common|organizations)(/|$)", re.I)


def read_environment(variables: Mapping[str, str] = os.environ) -> Environment:
    """A mistyped name or value stops the start. Values are never echoed: some are secrets."""
    values = {}
    for name, text in variables.items():
        if name in VARIABLES and text:
            field = VARIABLES[name]
            try:
                values[field.name] = msgspec.convert(text, field.type, strict=False)
            except msgspec.ValidationError as error:
                raise InvalidInput(f"The setting {name} is not valid: {error}.") from None
        elif name.startswith(PREFIX) and name not in VARIABLES:
            if _INJECTED.search(f"{name}={text}"):
                continue
            nearest = difflib.get_close_matches(name, VARIABLES, 1, 0)[0]
            raise InvalidInput(f"There is no setting {name}. Did you mean {nearest}?")
    for given, needs in _NEEDS.items():
        for needed in needs:
            if given in values and needed not in values:
                raise InvalidInput(f"The setting {variable(given)} needs {variable(needed)} too.")
    environment = Environment(**values)
    _check_sign_on(environment)
    return environment


def _check_sign_on(chosen: Environment) -> None:
    url, domains, signup = map(variable, ("oidc_url", "oidc_domains", "password_signup"))
    provider = chosen.oidc_url or ""
    if chosen.oidc_domains and not all(
        map(_DOMAIN.fullmatch, re.split(r"[,\s]+", chosen.oidc_domains.strip()))
    ):
        raise InvalidInput(f"Write the setting {domains} like example.org,staff.example.org.")
    if _ANY_TENANT.search(provider):
        raise InvalidInput(
            f"The setting {url} stands for every Microsoft tenant, so no token's issuer would "
            "match it. Put your tenant's ID in place of “common” or “organizations”."
        )
    if not chosen.password_signup and not provider:
        raise InvalidInput(f"With {signup} off, set {url}.")
    if not (chosen.password_signup or chosen.oidc_domains) and "//accounts.google.com" in provider:
        raise InvalidInput(f"With {signup} off, set {domains}: anyone can get a Google account.")


def verified_redis_url(url: str) -> str:
    """Celery's default for `rediss://` is to trust any certificate."""
    parts = urlsplit(url)
    if parts.scheme != "rediss":
        return url
    options = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}
    return parts._replace(query=urlencode(options | dict(parse_qsl(parts.query)))).geturl()


def stored_secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        # Linking a finished file is atomic, so processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            with contextlib.suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
