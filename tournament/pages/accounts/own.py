"""An expert's own account."""

from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from forecasting.errors import InvalidInput
from tournament.experts.models import Expert
from tournament.experts.tokens import issue_token
from tournament.pages.access import signed_in
from tournament.pages.accounts.forms import DeletionForm, PreferencesForm, TokenForm
from tournament.privacy.accounts import delete_account, rename


@login_required
def show(request: HttpRequest) -> HttpResponse:
    expert = signed_in(request)
    initial = {name: getattr(expert, name) for name in PreferencesForm.base_fields}
    form = PreferencesForm(request.POST or None, initial=initial)
    if form.is_valid():
        rename(expert, form.cleaned_data["name"])
        Expert.objects.filter(pk=expert.pk).update(**form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect("me")
    return render(request, "me/settings.html", {"form": form})


@login_required
@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    expert, form, issued = signed_in(request), TokenForm(request.POST or None), None
    if form.is_valid():
        with form.showing_refusals():
            issued, form = issue_token(expert, **form.cleaned_data), TokenForm()
    return render(
        request,
        "me/tokens.html",
        {"form": form, "issued": issued, "tokens": expert.tokens.order_by("pk")},
    )


@login_required
@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    signed_in(request).tokens.filter(pk=token_id).delete()
    messages.success(request, "The token no longer works.")
    return redirect("tokens")


@login_required
def delete(request: HttpRequest) -> HttpResponse:
    expert, form = signed_in(request), DeletionForm(request.POST or None)
    if form.is_valid():
        with form.showing_refusals():
            if form.cleaned_data["email"].lower() != expert.email:
                raise InvalidInput("That is not this account's address.", "email")
            delete_account(expert)
            logout(request)
            messages.success(request, "Your account is deleted.")
            return redirect("home")
    return render(request, "me/delete.html", {"form": form})
