"""The front page, the first start, and the admin's list of accounts."""

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from forecasting.errors import NotAllowed
from tournament.events.tournaments import adopt_tournaments
from tournament.events.visibility import listed_tournaments
from tournament.experts import accounts as actions
from tournament.experts.demo import demo_logins
from tournament.experts.models import Expert
from tournament.pages.access import page_of, query, signed_in
from tournament.pages.forms.accounts import FirstOrganiserForm, RoleForm
from tournament.panels.visibility import visible_panels

_BACKEND = f"{AuthenticationBackend.__module__}.{AuthenticationBackend.__name__}"


def home(request: HttpRequest) -> HttpResponse:
    now = timezone.now()
    is_open = Q(events__is_published=True, events__opens_at__lte=now, events__closes_at__gt=now)
    tournaments = listed_tournaments(request.user).annotate(
        open_events=Count("events", filter=is_open)
    )
    page = page_of(request, tournaments.order_by("-open_events", "-pk"), 24)
    panels = visible_panels(request.user).only("slug", "title", "closes_at", "is_fitted")
    return render(
        request,
        "site/home.html",
        {"page": page, "panels": panels.order_by("-pk")[:60], "demo_logins": demo_logins()},
    )


def setup(request: HttpRequest, code: str) -> HttpResponse:
    if not actions.is_setup_code(code):
        raise Http404
    form = FirstOrganiserForm(request.POST or None)
    if form.is_valid():
        with form.showing_refusals():
            admin = actions.create_account(**form.cleaned_data, may_organise=True, is_admin=True)
            adopt_tournaments(admin)
            login(request, admin, _BACKEND)
            return redirect("home")
    return render(request, "site/setup.html", {"form": form})


def _require_admin(request: HttpRequest) -> None:
    if not signed_in(request).is_admin:
        raise NotAllowed("Only this site's admins can do that.")


@login_required
def accounts(request: HttpRequest) -> HttpResponse:
    _require_admin(request)
    search = query(request, "q")
    found = Expert.objects.filter(Q(email__icontains=search) | Q(name__icontains=search))
    return render(
        request, "site/accounts.html", {"page": page_of(request, found.order_by("email"))}
    )


@login_required
def manage_account(request: HttpRequest, expert_id: int) -> HttpResponse:
    _require_admin(request)
    expert, action = get_object_or_404(Expert, pk=expert_id), request.POST.get("action")
    form = RoleForm(request.POST if action == "role" else None, initial=vars(expert))
    if form.is_valid():
        with form.showing_refusals():
            actions.set_role(expert, **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect("accounts")
    if action == "second-factor":
        actions.remove_second_factor(expert)
        messages.success(request, "Two-factor sign-in is off for this account.")
    reset_path = actions.password_reset_path(expert) if action == "reset" else None
    return render(
        request, "site/account.html", {"expert": expert, "form": form, "reset_path": reset_path}
    )
