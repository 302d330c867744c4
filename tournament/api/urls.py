from collections.abc import Callable
from pathlib import Path

from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.module_loading import import_string

from tournament.routing import routes_of

_SUBJECTS = sorted(
    {file.stem for file in Path(__file__).parent.glob("[a-z]*.py")} - {"docs", "schema", "urls"}
)


def _on_first_use(name: str) -> Callable[[HttpRequest], HttpResponse]:
    """The schema's libraries are slow to load, and few requests need them."""
    return lambda request: import_string(f"tournament.api.docs.{name}")(request)


urlpatterns = [
    *routes_of((f"tournament.api.{name}" for name in _SUBJECTS), "v1/tournaments/<slug:slug>/"),
    path("v1/schema/", _on_first_use("schema_view"), name="api-schema"),
    path("v1/docs/", _on_first_use("docs_view"), name="api-docs"),
]
