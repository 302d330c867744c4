"""The demo's panel, with simulated labels."""

from datetime import timedelta

import numpy as np
from django.utils import timezone

from forecasting.files.items import Items
from forecasting.regression.methods import Method
from tournament.experts.models import Expert
from tournament.panels import labelling, planning

_STALLS = {
    "Flower cart": 3, "Coffee window": 5, "Key cutter": 6, "Cheese counter": 9, "Bookstall": 12,
    "Bakery": 16, "Noodle bar": 20, "Greengrocer": 24, "Fishmonger": 30, "Food hall corner": 38,
}  # fmt: skip


def seed_panel(organiser: Expert, experts: list[Expert]) -> None:
    description = (
        "What is a fair monthly rent for each stall? **The stalls and the labels are simulated.**"
    )
    panel = planning.create_panel(
        organiser,
        "market-rents",
        planning.Outline(
            title="Market hall rents", model="proportional", description=description, is_public=True
        ),
    )
    areas = np.array(list(_STALLS.values()), dtype=float)
    planning.set_items(panel, Items(list(_STALLS), ["square metres"], areas[:, None]))
    for each in experts:
        planning.join(panel, each)
    planning.assign_at_random(panel, 4, seed=1)
    planning.open_panel(panel, Method("project-and-fit"), timezone.now() + timedelta(days=1))
    generator = np.random.default_rng(1)
    for each, member in zip(experts, panel.members.order_by("number"), strict=True):
        rate = generator.normal(42, 7)
        labels = {
            item: round(areas[item - 1] * rate * generator.normal(1, 0.1), -1)
            for item in member.items
        }
        labelling.submit_labels(panel, each, labels)
    labelling.close_now(panel)
    labelling.fit_panel(panel)
