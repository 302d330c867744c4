"""An open panel's labels, its close, and the fit."""

from collections.abc import Mapping
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from django.utils import timezone
from django.utils.translation import gettext_noop

from forecasting.errors import InvalidInput, NotAllowed
from forecasting.regression.fitting import check_numbers, design_matrix, fit
from forecasting.regression.methods import coefficient_names
from forecasting.units import Floats
from tournament.experts.models import Expert
from tournament.machinery.storage import save_fields
from tournament.panels.models import Member, Panel, PanelStatus
from tournament.panels.planning import changing


def submit_labels(panel: Panel, expert: Expert, labels: Mapping[int, float]) -> None:
    """By item number. Choosing which to skip would be a way to lie, so it takes all or none."""
    check_numbers(np.array(list(labels.values())))
    with changing(panel, PanelStatus.OPEN):
        member = panel.member_for(expert)
        if member is None or not member.items:
            raise NotAllowed("You have no items in this panel.")
        if missing := set(member.items) - labels.keys():
            raise InvalidInput(
                f"Label all your items: “{panel.item_names[min(missing) - 1]}” is missing."
            )
        if foreign := labels.keys() - set(member.items):
            raise InvalidInput(f"Item {min(foreign)} is not one of yours.")
        member.labels = [labels[item] for item in member.items]
        member.save(update_fields=["labels"])


def close_now(panel: Panel) -> None:
    with changing(panel, None, "Closed the labelling"):
        if panel.status == PanelStatus.DRAFT:
            raise InvalidInput("This panel has not opened yet.")
        if panel.status == PanelStatus.OPEN:
            panel.closes_at = timezone.now()
            panel.save(update_fields=["closes_at"])


def labellers(panel: Panel) -> list[Member]:
    """Sealed labels too: for the fit, and for pages only after it."""
    members = panel.members.select_related("expert").order_by("number")
    return [member for member in members if member.labels]


def label_rows(panel: Panel, members: list[Member]) -> tuple[list[int], Floats, Floats]:
    """A member's number, the item's features and the label, for each label."""
    owners = [member.number for member in members for _ in member.items]
    features = panel.features[[item - 1 for member in members for item in member.items]]
    return owners, features, np.array([label for member in members for label in member.labels])


def fit_panel(panel: Panel) -> None:
    """The fit runs outside the lock. It starts over if a slow clock let a label in meanwhile."""
    with changing(panel, None):
        if panel.status != PanelStatus.CLOSED:
            return
        members = labellers(panel)
    coefficients, failure = {}, gettext_noop("Nobody labelled their items.")
    try:
        if members:
            result = fit(panel.method, panel.model, *label_rows(panel, members))
            names = coefficient_names(panel.model, panel.feature_names)
            coefficients, failure = dict(zip(names, result.coefficients.tolist(), strict=True)), ""
            for member, risk, payment in zip(members, result.risks, result.payments, strict=True):
                member.risk, member.payment = float(risk), float(payment)
    except InvalidInput as error:
        failure = str(error)
    with changing(panel, None):
        if [each.labels for each in labellers(panel)] == [each.labels for each in members]:
            save_fields(members, "risk", "payment")
            panel.coefficients, panel.failure, panel.is_fitted = coefficients, failure, True
            panel.save(update_fields=["coefficients", "failure", "is_fitted"])


def coefficients_of(panel: Panel) -> dict[str, float]:
    """In the model's order, which PostgreSQL's JSON does not keep."""
    names = coefficient_names(panel.model, panel.feature_names) if panel.coefficients else []
    return {name: panel.coefficients[name] for name in names}


def fitted_values(panel: Panel, features: Floats) -> Floats:
    return design_matrix(panel.model, features) @ np.array(list(coefficients_of(panel).values()))


def predict(panel: Panel, features: Mapping[str, float]) -> float:
    if not panel.coefficients:
        raise InvalidInput("This panel has no fit.")
    needed = [] if panel.model == "constant" else panel.feature_names
    if missing := [name for name in needed if name not in features]:
        raise InvalidInput(f"The feature “{missing[0]}” is missing.")
    row = np.array([[features[name] for name in needed]])
    check_numbers(row)
    return float(fitted_values(panel, row)[0])


class Label(NamedTuple):
    expert_number: int
    expert: str
    item_number: int
    item: str
    label: float
    fit: float


def fitted_labels(panel: Panel) -> list[Label]:
    """By item. There are none before the fit, when labels are still sealed."""
    if not panel.coefficients:
        return []
    fits = fitted_values(panel, panel.features).tolist()
    labels = [
        Label(member.number, name, item, panel.item_names[item - 1], label, fits[item - 1])
        for member in labellers(panel)
        for name in [member.name]
        for item, label in zip(member.items, member.labels, strict=True)
    ]
    return sorted(labels, key=attrgetter("item_number"))
