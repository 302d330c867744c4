"""What an organiser does to a panel."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import msgspec
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from forecasting.files.text import plural
from tournament import visibility
from tournament.experts.accounts import require_may_organise
from tournament.pages.access import page_of, posted, signed_in
from tournament.pages.change_forms import locked
from tournament.pages.confirmations import Confirmation
from tournament.pages.forms import Form
from tournament.pages.language import answer_in_english
from tournament.pages.panels.changes import (
    Dealing,
    HandChange,
    ItemsChange,
    Opening,
    SettingsChange,
    items_of,
    plan_of,
)
from tournament.pages.panels.forms import NewPanelForm
from tournament.pages.panels.views import find_panel
from tournament.panels import labelling, planning
from tournament.panels.models import Panel

_SHOWN_ITEMS = 8


def _organiser_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @login_required
    @wraps(view)
    def check(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponse:
        panel = find_panel(request, slug)
        visibility.require_organiser(request.user, panel)
        answer_in_english()
        return view(request, panel, **arguments)

    return check


@login_required
def create(request: HttpRequest) -> HttpResponse:
    require_may_organise(signed_in(request))
    answer_in_english()
    form = NewPanelForm(posted(request))
    if form.is_valid():
        with form.showing_refusals():
            slug = form.cleaned_data.pop("slug")
            panel = planning.create_panel(
                signed_in(request), slug, planning.Outline(**form.cleaned_data)
            )
            return redirect("manage-panel", panel.slug)
    return render(request, "panels/new.html", {"form": form})


def _opening_form(panel: Panel, plan: dict[str, str], data: Any) -> Opening:
    return Opening(plan, data, [it for it, why in planning.objections(panel).items() if not why])


def _page(request: HttpRequest, panel: Panel, **forms: Form) -> HttpResponse:
    sizes = planning.hand_sizes(panel)
    most = max(sizes, default=1)
    plan = plan_of(panel)
    context = {
        "panel": panel,
        "empty_handed": sizes and panel.members.count() - len(sizes),
        "items": zip(panel.item_names[:_SHOWN_ITEMS], panel.features.tolist(), strict=False),
        "page": page_of(request, panel.members.select_related("expert").order_by("number")),
        "methods": [
            (it, why, it.guarantee(panel.model, most))
            for it, why in planning.objections(panel).items()
        ],
        "items_form": ItemsChange(plan, panel.model),
        "size_form": Dealing(plan),
        "opening_form": _opening_form(panel, plan, None),
    }
    return render(request, "panels/manage.html", context | forms)


def _done(request: HttpRequest, panel: Panel, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("manage-panel", panel.slug)


@_organiser_page
def manage(request: HttpRequest, panel: Panel) -> HttpResponse:
    return _page(request, panel)


@_organiser_page
def edit(request: HttpRequest, panel: Panel) -> HttpResponse:
    with locked(request, panel):
        stored = msgspec.structs.asdict(planning.outline_of(panel))
        form = SettingsChange(posted(request), initial=stored)
        if form.is_valid():
            with form.showing_refusals():
                planning.change_panel(panel, **form.cleaned_data)
                return _done(request, panel, "Saved.")
    return render(request, "panels/edit.html", {"panel": panel, "form": form})


@_organiser_page
def delete(request: HttpRequest, panel: Panel) -> HttpResponse:
    with locked(request, panel):
        form = Confirmation(plan_of(panel), posted(request))
        if form.is_valid():
            with form.showing_refusals():
                planning.delete_panel(panel)
                messages.success(request, f"The panel “{panel.title}” is deleted.")
                return redirect("home")
    return render(request, "panels/delete.html", {"panel": panel, "form": form})


@require_POST
@_organiser_page
def set_items(request: HttpRequest, panel: Panel) -> HttpResponse:
    with locked(request, panel):
        form = ItemsChange(plan_of(panel), panel.model, request.POST, request.FILES)
        if form.is_valid():
            with form.showing_refusals():
                cleared = " The assignments are cleared." * bool(planning.hand_sizes(panel))
                planning.set_items(panel, form.items())
                items = plural(len(panel.item_names), "item")
                return _done(request, panel, f"Saved {items}.{cleared}")
    if request.FILES:
        form.add_error("file", "The file was not kept. Choose it again.")
    return _page(request, panel, items_form=form)


@require_POST
@_organiser_page
def assign_at_random(request: HttpRequest, panel: Panel) -> HttpResponse:
    with locked(request, panel):
        form = Dealing(plan_of(panel), request.POST)
        if form.is_valid():
            with form.showing_refusals():
                planning.assign_at_random(panel, each := form.cleaned_data["each"])
                dealt = f"Each expert has {plural(each, 'item')}. Whoever joins later gets as many."
                return _done(request, panel, dealt)
    return _page(request, panel, size_form=form)


@_organiser_page
def edit_member(request: HttpRequest, panel: Panel, number: int) -> HttpResponse:
    with locked(request, panel):
        member = get_object_or_404(panel.members, number=number)
        form = HandChange(items_of(panel), posted(request), panel.item_names, member.items)
        if form.is_valid():
            with form.showing_refusals():
                if "remove" in request.POST:
                    planning.remove_member(panel, number)
                    return _done(request, panel, f"Removed {member.name} from the panel.")
                planning.assign(panel, number, items := form.cleaned_data["items"])
                return _done(request, panel, f"{member.name} has {plural(len(items), 'item')}.")
    return render(
        request, "panels/member.html", {"panel": panel, "name": member.name, "form": form}
    )


@require_POST
@_organiser_page
def open_panel(request: HttpRequest, panel: Panel) -> HttpResponse:
    with locked(request, panel):
        form = _opening_form(panel, plan_of(panel), request.POST)
        if form.is_valid():
            with form.showing_refusals():
                planning.open_panel(panel, form.method(), form.cleaned_data["closes_at"])
                return _done(request, panel, "The panel is open. Tell your experts.")
    return _page(request, panel, opening_form=form)


@require_POST
@_organiser_page
def close(request: HttpRequest, panel: Panel) -> HttpResponse:
    labelling.close_now(panel)
    messages.success(request, "The panel is closed, and takes no more labels.")
    return redirect(panel)
