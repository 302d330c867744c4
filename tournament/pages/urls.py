"""Each package of pages lists its routes in its own `urls.py`."""

from pathlib import Path

from django.urls import register_converter
from django.urls.converters import IntConverter

from tournament.routing import routes_of


class NumberConverter(IntConverter):
    regex = "[0-9]{1,9}"


register_converter(NumberConverter, "n")
_SUBJECTS = sorted(file.parent.name for file in Path(__file__).parent.glob("*/urls.py"))
urlpatterns = routes_of((f"{__package__}.{name}.urls" for name in _SUBJECTS), "t/<slug:slug>/")
