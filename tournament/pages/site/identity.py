"""The site's name and logo."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from tournament.branding.identity import LOGO_BYTES, Branding, set_identity
from tournament.branding.models import Identity
from tournament.pages.access import posted
from tournament.pages.change_forms import locked
from tournament.pages.confirmations import Confirmation
from tournament.pages.forms import text_area
from tournament.pages.language import answer_in_english
from tournament.visibility import require_admin


class IdentityForm(Confirmation):
    name = forms.CharField(max_length=60, help_text="On every page, and in mail.")
    welcome = text_area(3, help_text="Shown on the front page to visitors. Markdown.")
    logo = forms.FileField(
        required=False, help_text=f"A PNG or JPEG image, up to {LOGO_BYTES // 2**10} KB."
    )
    remove_logo = forms.BooleanField(label="Go back to the standard logo", required=False)


@login_required
def change(request: HttpRequest) -> HttpResponse:
    require_admin(request.user)
    answer_in_english()
    with locked(request, *Identity.objects.all()):
        # Not `branding()`, which may be some seconds old.
        stored = Identity.objects.first() or Identity(name=Branding().name)
        facts = {"Logo": f"An image of {len(stored.logo):,} bytes" if stored.logo else "Standard"}
        texts = {"name": stored.name, "welcome": stored.welcome}
        form = IdentityForm(facts, posted(request), request.FILES or None, initial=texts)
        if form.is_valid():
            with form.showing_refusals():
                data = form.cleaned_data
                unchanged = b"" if data["remove_logo"] else None
                logo = data["logo"].read(LOGO_BYTES + 1) if data["logo"] else unchanged
                set_identity(data["name"], data["welcome"], logo)
                messages.success(request, "Saved.")
                return redirect("identity")
    if request.FILES and "logo" not in form.errors:
        form.add_error("logo", "The image was not kept. Choose it again.")
    return render(request, "site/identity.html", {"form": form})


def logo(request: HttpRequest) -> HttpResponse:
    identity = get_object_or_404(Identity.objects.exclude(logo_type=""))
    headers = {"Cache-Control": "public, max-age=86400"}
    return HttpResponse(identity.logo, identity.logo_type, headers=headers)
