from functools import cache

from django.apps import AppConfig
from django.utils import formats, translation

from forecasting import language


@cache
def _marks_of(code: str) -> language.Marks:
    decimal, thousand = (
        formats.get_format(name, code) for name in ("DECIMAL_SEPARATOR", "THOUSAND_SEPARATOR")
    )
    return str.maketrans({".": decimal, ",": thousand})


class MachineryConfig(AppConfig):
    name = "tournament.machinery"
    label = "operating"  # backups and migrations name it

    def ready(self) -> None:
        language.follow(translation, lambda: _marks_of(translation.get_language()))
