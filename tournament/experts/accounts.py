"""Creating accounts, and what a site's admin can do for them."""

from allauth.account.forms import EmailAwarePasswordResetTokenGenerator
from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from allauth.mfa.models import Authenticator
from django.db import transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext

from forecasting import limits
from forecasting.errors import InvalidInput, NotAllowed
from tournament.activity.log import log_action
from tournament.experts.addresses import ADDRESS_IS_TAKEN, clean_address
from tournament.experts.models import Expert
from tournament.machinery.texts import check_text
from tournament.outbox.plain import plain_line


def clean_name(text: str) -> str:
    """A name stands in other people's sentences, which a direction mark would turn around."""
    check_text(name := plain_line(text), "name", limits.NAME_CHARACTERS, required=True)
    return name


@transaction.atomic
def create_account(email: str, name: str, password: str | None, **traits: bool) -> Expert:
    email = clean_address(email)
    if Expert.objects.filter(email=email).exists():
        raise InvalidInput(gettext(ADDRESS_IS_TAKEN), "email")
    expert = Expert(email=email, name=clean_name(name), **traits)
    expert.set_password(password)
    expert.save()
    EmailAddress.objects.create(user=expert, email=email, primary=True, verified=True)
    return expert


def require_may_organise(expert: Expert) -> None:
    if not expert.may_organise:
        raise NotAllowed(gettext("Ask this site's admin to let you organise."))


def setup_code() -> str | None:
    """Opens the page that creates the first organiser, until there is one."""
    if Expert.objects.filter(is_admin=True).exists():
        return None
    return salted_hmac("first organiser", "", algorithm="sha256").hexdigest()[:32]


def is_setup_code(code: str) -> bool:
    expected = setup_code()
    return expected is not None and constant_time_compare(code, expected)


def password_reset_path(expert: Expert) -> str:
    """The link that mail would carry. It works once."""
    log_action(f"Made a password reset link for account {expert.pk}")
    key = EmailAwarePasswordResetTokenGenerator().make_token(expert)
    return reverse("account_reset_password_from_key", args=[user_pk_to_url_str(expert), key])


def remove_second_factor(expert: Expert) -> None:
    Authenticator.objects.filter(user=expert).delete()
    log_action(f"Turned off two-factor sign-in for account {expert.pk}")


def check_not_last_admin(expert: Expert) -> None:
    # With no admin, the set-up link would work again.
    others = Expert.objects.select_for_update().filter(is_admin=True).order_by("pk")
    if [admin.pk for admin in others] == [expert.pk]:
        raise InvalidInput(gettext("The site needs an admin. Make someone else one first."))


@transaction.atomic
def set_role(expert: Expert, *, may_organise: bool, is_admin: bool) -> None:
    if not is_admin:
        check_not_last_admin(expert)
    expert.may_organise, expert.is_admin = may_organise or is_admin, is_admin
    expert.save(update_fields=["may_organise", "is_admin"])
    log_action(f"Gave account {expert.pk} the role “{expert.role}”")
