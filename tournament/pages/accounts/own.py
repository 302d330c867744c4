"""An expert's own account."""

from allauth.account.views import email as change_by_mail
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tournament.experts import tokens as actions
from tournament.experts.addresses import change_address, confirmed_address
from tournament.pages.access import posted, signed_in
from tournament.pages.accounts.forms import AddressForm, PreferencesForm, TokenForm, deletion_form
from tournament.pages.change_forms import locked
from tournament.privacy.accounts import delete_account, set_preferences, winnings_of


@login_required
def show(request: HttpRequest) -> HttpResponse:
    expert = signed_in(request)
    with locked(request, expert):
        initial = {name: getattr(expert, name) for name in PreferencesForm().fields}
        form = PreferencesForm(posted(request), initial=initial)
        if form.is_valid():
            with form.showing_refusals():
                set_preferences(expert, **form.cleaned_data)
                messages.success(request, gettext("Saved."))
                return redirect("me")
    return render(request, "me/settings.html", {"form": form})


@login_required
def address(request: HttpRequest) -> HttpResponse:
    """allauth keeps the old address until mail confirms the new. With neither, it keeps none."""
    expert = signed_in(request)
    if settings.SENDS_MAIL and confirmed_address(expert):
        return change_by_mail(request)
    form = AddressForm(posted(request))
    if form.is_valid():
        with form.showing_refusals():
            changed = change_address(expert, form.cleaned_data["email"])
            messages.success(
                request, gettext("Your address is now %(email)s.") % {"email": changed.email}
            )
            if settings.SENDS_MAIL:
                changed.send_confirmation(request)
            return redirect("me")
    return render(request, "me/address.html", {"form": form})


@login_required
@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    expert, form, issued = signed_in(request), TokenForm(request.POST or None), None
    if form.is_valid():
        with form.showing_refusals():
            issued, form = actions.issue_token(expert, **form.cleaned_data), TokenForm()
    return render(
        request,
        "me/tokens.html",
        {"form": form, "issued": issued, "tokens": expert.tokens.order_by("pk")},
        status=201 if issued else 200,
    )


@login_required
@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    actions.revoke_token(signed_in(request), token_id)
    messages.success(request, gettext("The token no longer works."))
    return redirect("tokens")


@login_required
def delete(request: HttpRequest) -> HttpResponse:
    expert = signed_in(request)
    form = deletion_form(expert, posted(request))
    if not form.is_valid():
        return render(request, "me/delete.html", {"form": form, "winnings": winnings_of(expert)})
    delete_account(expert)
    logout(request)
    messages.success(request, gettext("Your account is deleted."))
    return redirect("home")
