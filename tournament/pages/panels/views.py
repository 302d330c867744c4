"""A panel as its experts and the public see it."""

from typing import Any

import numpy as np
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from forecasting.standings import checkpoints
from tournament import visibility
from tournament.pages.access import page_of, posted, signed_in
from tournament.pages.charts import Chart, Series, axis_over
from tournament.pages.panels.forms import NumbersForm
from tournament.panels import labelling, planning
from tournament.panels.models import Panel, PanelStatus

_SHOWN_LABELS = 500


def find_panel(request: HttpRequest, slug: str) -> Panel:
    return get_object_or_404(visibility.visible_panels(request.user), slug=slug)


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
        context | (_result(request, panel) if panel.coefficients else {}),
    )


def _result(request: HttpRequest, panel: Panel) -> dict[str, Any]:
    names = [] if panel.model == "constant" else panel.feature_names
    fields = {f"x{place}": name for place, name in enumerate(names)}
    form, prediction = NumbersForm(request.GET if "x0" in request.GET else None, fields), None
    if form.is_valid():
        with form.showing_refusals():
            prediction = labelling.predict(
                panel, {fields[key]: x for key, x in form.cleaned_data.items()}
            )
    return {
        "chart": _labels_and_fit(panel),
        "coefficients": labelling.coefficients_of(panel).items(),
        "page": page_of(request, panel.members.select_related("expert").order_by("number")),
        "form": form,
        "prediction": prediction,
    }


def _labels_and_fit(panel: Panel) -> Chart:
    owners, features, labels = labelling.label_rows(panel, labelling.labellers(panel))
    fitted = labelling.fitted_values(panel, features)
    if panel.model == "constant":
        name, xs = "Expert number", np.array(owners, dtype=float)
    elif len(panel.feature_names) == 1:
        name, xs = panel.feature_names[0], features[:, 0]
    else:
        name, xs = "The fit's value for the item", fitted
    order = np.argsort(xs, kind="stable")
    shown, ends = order[checkpoints(len(order), _SHOWN_LABELS)], order[[0, -1]]
    sample = f" {len(shown):,} of {len(order):,} are shown." * (len(shown) < len(order))
    return Chart(
        "Labels and fit",
        f"Each dot is one expert's label for one item, and the line is the fit.{sample}",
        axis_over(name, xs[ends], whole=panel.model == "constant"),
        axis_over("Label", [*labels[shown], *fitted[ends]]),
        [
            Series("Labels", xs[shown].tolist(), labels[shown].tolist(), "cloud", 2),
            Series("Fit", xs[ends].tolist(), fitted[ends].tolist()),
        ],
    )


@login_required
def label(request: HttpRequest, slug: str) -> HttpResponse:
    panel = find_panel(request, slug)
    member = panel.member_for(request.user)
    if member is None or panel.status == PanelStatus.DRAFT or not member.items:
        return redirect(panel)
    fields = {f"i{item}": panel.item_names[item - 1] for item in member.items}
    saved = [np.format_float_positional(each, trim="-") for each in member.labels]
    form = NumbersForm(posted(request), fields, initial=dict(zip(fields, saved, strict=False)))
    if form.is_valid():
        with form.showing_refusals():
            labels = {item: form.cleaned_data[f"i{item}"] for item in member.items}
            labelling.submit_labels(panel, signed_in(request), labels)
            messages.success(request, "Your labels are saved. You can change them until the close.")
            return redirect(panel)
    rows = zip(form, panel.features[np.array(member.items) - 1].tolist(), strict=True)
    return render(request, "panels/labels.html", {"panel": panel, "form": form, "rows": rows})


@login_required
def join(request: HttpRequest, slug: str, code: str) -> HttpResponse:
    panel = get_object_or_404(Panel, slug=slug, join_code=code)
    if request.method != "POST":
        return render(request, "panels/join.html", {"panel": panel})
    planning.join(panel, signed_in(request))
    return redirect(panel)
