"""Gathers the routes that each subject declares beside its views."""

from collections.abc import Iterable
from importlib import import_module

from django.urls import URLPattern, URLResolver, include, path


def routes_of(modules: Iterable[str], tournament_prefix: str) -> list[URLPattern | URLResolver]:
    """A module's `tournament_routes` go under the prefix, and its `site_routes` beside it."""
    found = [vars(import_module(name)) for name in modules]
    inner = [route for each in found for route in each.get("tournament_routes", ())]
    inner.sort(key=lambda route: str(route.pattern).count("/"))  # the busiest are tried first
    outer = [route for each in found for route in each.get("site_routes", ())]
    return [path(tournament_prefix, include(inner)), *outer]
