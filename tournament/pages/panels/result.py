"""A fitted panel's labels and fit."""

from typing import Any

import numpy as np
from django.http import HttpRequest
from django.utils.translation import gettext

from forecasting.language import whole
from forecasting.standings import checkpoints
from tournament.pages.access import page_of
from tournament.pages.charts import Chart, Series, axis_over
from tournament.pages.panels.forms import NumbersForm
from tournament.panels import labelling
from tournament.panels.models import Panel

_SHOWN_LABELS = 200


def result_context(request: HttpRequest, panel: Panel) -> dict[str, Any]:
    names = [] if panel.model == "constant" else panel.feature_names
    fields = {f"x{place}": name for place, name in enumerate(names)}
    form, prediction = NumbersForm(request.GET if "x0" in request.GET else None, fields), None
    if form.is_valid():
        with form.showing_refusals():
            prediction = labelling.predict(
                panel, {fields[key]: x for key, x in form.numbers().items()}
            )
    labels = labelling.fitted_labels(panel)
    members = panel.members.select_related("expert").defer("labels").order_by("number")
    shows_experts = request.GET.get("by") == "expert"
    return {
        "chart": _labels_and_fit(panel, labels),
        "shows_experts": shows_experts,
        "coefficients": labelling.coefficients_of(panel).items(),
        "page": page_of(request, members if shows_experts else labels),
        "form": form,
        "prediction": prediction,
    }


def _labels_and_fit(panel: Panel, rows: list[labelling.Label]) -> Chart:
    owners, _, items, _, *numbers = zip(*rows, strict=True)
    labels, fitted = np.array(numbers)
    if panel.model == "constant":
        name, xs = gettext("Expert number"), np.array(owners, dtype=float)
    elif len(panel.feature_names) == 1:
        name, xs = panel.feature_names[0], panel.features[np.array(items) - 1, 0]
    else:
        name, xs = gettext("The fit's value for the item"), fitted
    order = np.argsort(xs, kind="stable")
    shown, ends = order[checkpoints(len(order), _SHOWN_LABELS)], order[[0, -1]]
    reading = gettext("Each dot is one expert's label for one item, and the line is the fit.")
    if len(shown) < len(order):
        counts = {"shown": whole(len(shown)), "labels": whole(len(order))}
        reading += " " + gettext("%(shown)s of the %(labels)s labels are shown.") % counts
    return Chart(
        gettext("Labels and fit"),
        reading,
        axis_over(name, xs[ends], whole=panel.model == "constant"),
        axis_over(gettext("Label"), [*labels[shown], *fitted[ends]]),
        [
            Series(
                gettext("Labels"),
                xs[shown].tolist(),
                labels[shown].tolist(),
                "cloud",
                2,
                names=[f"{rows[at].expert}: {rows[at].item}" for at in shown],
            ),
            Series(gettext("The fit"), xs[ends].tolist(), fitted[ends].tolist()),
        ],
    )
