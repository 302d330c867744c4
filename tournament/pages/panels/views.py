"""A panel as its experts and the public see it."""

from itertools import chain

import numpy as np
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from forecasting.files.numbers import as_typed
from tournament import visibility
from tournament.machinery.rates import heavy
from tournament.pages.access import posted, signed_in
from tournament.pages.attachments import streamed_attachment
from tournament.pages.change_forms import locked
from tournament.pages.panels.forms import LabelsForm
from tournament.pages.panels.result import result_context
from tournament.pages.transfer.downloads import accepts_token
from tournament.panels import labelling, planning
from tournament.panels.models import Panel, PanelStatus
from tournament.transfer.csv_writing import as_csv


def find_panel(request: HttpRequest, slug: str) -> Panel:
    return get_object_or_404(visibility.visible_panels(request.user), slug=slug)


@heavy
def show(request: HttpRequest, slug: str) -> HttpResponse:
    panel = find_panel(request, slug)
    context = {
        "panel": panel,
        "member": panel.member_for(request.user),
        "is_organiser": panel.is_organised_by(request.user),
    }
    return render(
        request,
        "panels/panel.html",
        context | (result_context(request, panel) if panel.coefficients else {}),
    )


@accepts_token
@heavy
def download(request: HttpRequest, slug: str) -> StreamingHttpResponse:
    panel = find_panel(request, slug)
    if not panel.coefficients:
        raise Http404
    features = panel.features.tolist()
    rows = ((*it, *features[it.item_number - 1]) for it in labelling.fitted_labels(panel))
    table = as_csv(chain([(*labelling.Label._fields, *panel.feature_names)], rows))
    return streamed_attachment(f"{slug}-labels.csv", "text/csv; charset=utf-8", table)


@accepts_token
@heavy
def download_payments(request: HttpRequest, slug: str) -> StreamingHttpResponse:
    panel = find_panel(request, slug)
    if not panel.coefficients:
        raise Http404
    members = panel.members.select_related("expert").defer("labels").order_by("number")
    rows = [(it.number, it.name, len(it.items), it.risk, it.payment) for it in members]
    table = as_csv([("expert_number", "expert", "items", "risk", "payment"), *rows])
    return streamed_attachment(f"{slug}-payments.csv", "text/csv; charset=utf-8", table)


@login_required
def label(request: HttpRequest, slug: str) -> HttpResponse:
    panel = find_panel(request, slug)
    with locked(request, panel):
        member = panel.member_for(request.user)
        if (
            member is None
            or not member.items
            or (panel.status != PanelStatus.OPEN and not request.POST)
        ):
            return redirect(panel)
        fields = {f"i{item}": panel.item_names[item - 1] for item in member.items}
        saved = [as_typed(np.format_float_positional(each, trim="-")) for each in member.labels]
        form = LabelsForm(posted(request), fields, initial=dict(zip(fields, saved, strict=False)))
        if form.is_valid():
            with form.showing_refusals():
                labels = dict(zip(member.items, form.numbers().values(), strict=True))
                labelling.submit_labels(panel, signed_in(request), labels)
                messages.success(
                    request, gettext("Your labels are saved. You can change them until the close.")
                )
                return redirect(panel)
    rows = zip(form, panel.features[np.array(member.items) - 1].tolist(), strict=True)
    return render(request, "panels/labels.html", {"panel": panel, "form": form, "rows": rows})


@login_required
def join(request: HttpRequest, slug: str, code: str) -> HttpResponse:
    panel = get_object_or_404(Panel, slug=slug, join_code=code)
    if request.method != "POST" and not panel.member_for(request.user):
        return render(request, "panels/join.html", {"panel": panel})
    planning.join(panel, signed_in(request))
    return redirect(panel)
