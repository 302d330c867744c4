from django.utils.translation import gettext, pgettext_lazy

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.language import whole

_TYPED_BY_EXPERTS = {
    "name": pgettext_lazy("field", "name"),
    "text": pgettext_lazy("field", "text"),
    "reason": pgettext_lazy("field", "reason"),
    "title": pgettext_lazy("field", "title"),
    "criteria": pgettext_lazy("field", "criteria"),
}


def check_text(
    text: str, field: str, most: int = limits.TEXT_CHARACTERS, *, required: bool = False
) -> None:
    """The same limits for a form, the API and a file."""
    # Translators: in these three, `field` is a bare noun. Put it where it needs no article.
    if required and not text.strip():
        fault = gettext("The %(field)s is missing.")
    elif len(text) > most:
        fault = gettext("There are %(length)s characters in the %(field)s; the limit is %(most)s.")
    elif "\0" in text:
        fault = gettext("There is a null character in the %(field)s.")
    else:
        return
    noun = _TYPED_BY_EXPERTS.get(field, field)
    sizes = {"length": whole(len(text)), "most": whole(most)}
    raise InvalidInput(fault % {"field": noun, **sizes}, field)
