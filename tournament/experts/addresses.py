"""Email addresses: reading them as people paste them, and whose they are."""

from allauth.account.models import EmailAddress
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction
from django.utils.translation import gettext, gettext_noop

from forecasting.errors import InvalidInput
from tournament.activity.log import log_action
from tournament.experts.models import Expert
from tournament.outbox.plain import visible_only

ADDRESS_IS_TAKEN = gettext_noop("An account already has this address.")
_LONGEST = 254


def clean_address(text: str, field: str = "email") -> str:
    """In lower case, without the invisible marks that copying from a mail program adds."""
    address = text.strip().lower()[: 2 * _LONGEST]
    if not address.isascii():
        address = visible_only(address)
    try:
        validate_email(address if len(address) <= _LONGEST else "")
        if not address.isascii():
            address.rpartition("@")[2].encode("idna")  # as sending it will
    except (ValidationError, ValueError):
        message = gettext("“%(text)s” is not an email address.") % {"text": address[:100]}
        raise InvalidInput(message, field) from None
    return address


def confirmed_address(expert: Expert) -> str:
    """The account's address if it is shown to be theirs, and otherwise empty."""
    confirmed = EmailAddress.objects.filter(user=expert, email=expert.email, verified=True)
    return expert.email if confirmed.exists() else ""


@transaction.atomic
def change_address(expert: Expert, text: str) -> EmailAddress:
    """At once, for an account that has no confirmed address to keep meanwhile, or no mail."""
    address = clean_address(text)
    if address == expert.email:
        raise InvalidInput(gettext("That is already your address."), "email")
    try:
        Expert.objects.filter(pk=expert.pk).update(email=address)
    except IntegrityError:
        raise InvalidInput(gettext(ADDRESS_IS_TAKEN), "email") from None
    expert.email = address
    EmailAddress.objects.filter(user=expert).delete()
    log_action("Changed their address")
    return EmailAddress.objects.create(user=expert, email=address, primary=True)


@transaction.atomic
def confirm_address(expert: Expert) -> None:
    """On the word of an admin, or of the provider of single sign-on."""
    EmailAddress.objects.filter(user=expert).delete()
    EmailAddress.objects.create(user=expert, email=expert.email, primary=True, verified=True)
    log_action(f"Confirmed the address of account {expert.pk}")
