from django.urls import register_converter
from django.urls.converters import IntConverter

from tournament.routing import routes_of

# The busiest come first, and `transfer` last, because its NAME.csv matches any name.
_SUBJECTS = (
    "events",
    "forecasts",
    "standings",
    "site",
    "comments",
    "results",
    "draws",
    "terms",
    "lab",
    "people",
    "manage",
    "accounts",
    "panels",
    "transfer",
)


class NumberConverter(IntConverter):
    regex = "[0-9]{1,9}"


register_converter(NumberConverter, "n")
urlpatterns = routes_of((f"tournament.pages.{name}.urls" for name in _SUBJECTS), "t/<slug:slug>/")
