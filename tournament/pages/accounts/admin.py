"""The first start, and the admin's list of accounts."""

from operator import attrgetter

from allauth.account.auth_backends import AuthenticationBackend
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from tournament.activity.log import log_action
from tournament.entries.organisers import adopt_tournaments
from tournament.experts import accounts as actions
from tournament.experts.addresses import confirm_address, confirmed_address
from tournament.experts.models import Expert
from tournament.outbox.trial import last_test_mail, post_test_mail
from tournament.pages.access import page_of, query, signed_in
from tournament.pages.accounts.forms import FirstOrganiserForm, RoleForm
from tournament.pages.change_forms import ChangeForm, locked
from tournament.pages.confirmations import Confirmation
from tournament.pages.language import answer_in_english
from tournament.visibility import require_admin

_BACKEND = f"{AuthenticationBackend.__module__}.{AuthenticationBackend.__name__}"


class RoleChange(ChangeForm, RoleForm):
    pass


def setup(request: HttpRequest, code: str) -> HttpResponse:
    if not actions.is_setup_code(code):
        raise Http404
    answer_in_english()
    form = FirstOrganiserForm(request.POST or None)
    if form.is_valid():
        with form.showing_refusals():
            admin = actions.create_account(**form.cleaned_data, may_organise=True, is_admin=True)
            login(request, admin, _BACKEND)
            log_action("Set up the site")
            adopt_tournaments(admin)
            return redirect("home")
    return render(request, "accounts/setup.html", {"form": form})


@login_required
def accounts(request: HttpRequest) -> HttpResponse:
    require_admin(request.user)
    answer_in_english()
    admin = signed_in(request)
    if request.method == "POST":
        log_action("Asked for a test mail")
        post_test_mail(admin.pk, admin.email)
        return redirect(reverse("accounts", fragment="mail"))
    search = query(request, "q")
    found = Expert.objects.filter(Q(email__icontains=search) | Q(name__icontains=search))
    context = {
        "page": page_of(request, found.order_by("email")),
        "sends_mail": settings.SENDS_MAIL,
        "test_mail": last_test_mail(admin.pk),
    }
    return render(request, "accounts/all.html", context)


@login_required
def manage_account(request: HttpRequest, expert_id: int) -> HttpResponse:
    require_admin(request.user)
    answer_in_english()
    expert, action = get_object_or_404(Expert, pk=expert_id), request.POST.get("action", "")
    reset_path = None
    # In the order in which `set_role` locks the admins.
    rows = sorted({expert, *Expert.objects.filter(is_admin=True)}, key=attrgetter("pk"))
    with locked(request, *rows):
        form = RoleChange(request.POST if action == "role" else None, initial=vars(expert))
        if form.is_valid():
            with form.showing_refusals():
                actions.set_role(expert, **form.cleaned_data)
                messages.success(request, f"Saved. The role of {expert.name} is “{expert.role}”.")
                return redirect("accounts" if expert != request.user or expert.is_admin else "home")
        vouching, access = (
            Confirmation({"Address": expert.email}, request.POST if action in own else None)
            for own in (("confirm",), ("reset", "second-factor"))
        )
        if vouching.is_valid():
            confirm_address(expert)
            messages.success(request, f"The address {expert.email} counts as confirmed.")
            return redirect("manage-account", expert.pk)
        if access.is_valid() and action == "second-factor":
            actions.remove_second_factor(expert)
            messages.success(request, "Two-factor sign-in is off for this account.")
            return redirect("manage-account", expert.pk)
        if access.is_valid():
            reset_path = actions.password_reset_path(expert)
    context = {
        "expert": expert,
        "form": form,
        "vouching": vouching,
        "access": access,
        "reset_path": reset_path,
        "is_confirmed": bool(confirmed_address(expert)),
    }
    return render(request, "accounts/one.html", context)
