from functools import cache

from django.apps import AppConfig
from django.utils import formats, translation

from forecasting import language


@cache
def _numbers_of(code: str) -> language.Numbers:
    decimal, thousand = (
        formats.get_format(name, code) for name in ("DECIMAL_SEPARATOR", "THOUSAND_SEPARATOR")
    )
    with translation.override(code):
        # Translators: a percentage, such as 12%. Keep %% for the sign.
        percentage = translation.gettext("%(number)s%%")
    return language.Numbers(str.maketrans({".": decimal, ",": thousand}), percentage)


class MachineryConfig(AppConfig):
    name = "tournament.machinery"
    label = "operating"  # backups and migrations name it

    def ready(self) -> None:
        language.follow(translation, lambda: _numbers_of(translation.get_language()))
