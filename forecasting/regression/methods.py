"""Which methods suit which panels, and what each guarantees."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from forecasting.errors import InvalidInput
from forecasting.language import gettext, gettext_noop

Model: TypeAlias = Literal["constant", "proportional", "linear"]
Loss: TypeAlias = Literal["absolute", "squared"]
MethodName: TypeAlias = Literal["erm", "project-and-fit", "vcg"]

INTERCEPT = "intercept"
_TITLES = {
    ("erm", "absolute"): gettext_noop("Best fit, absolute loss"),
    ("erm", "squared"): "Best fit, squared loss",  # no panel can open with it
    ("project-and-fit", "absolute"): gettext_noop("Project and fit, absolute loss"),
    ("vcg", "absolute"): gettext_noop("Best fit with payments, absolute loss"),
    ("vcg", "squared"): gettext_noop("Best fit with payments, squared loss"),
}


@dataclass(frozen=True)
class Method:
    name: MethodName
    loss: Loss = "absolute"

    @property
    def title(self) -> str:
        return gettext(_TITLES[self.name, self.loss])

    def check_suits(self, model: Model) -> None:
        if self.name == "project-and-fit" and self.loss != "absolute":
            raise InvalidInput("Project-and-fit is defined for absolute loss only.", "method")
        if self.name == "project-and-fit" and model == "linear":
            raise InvalidInput(
                "Project-and-fit suits the constant and proportional models, not the linear one.",
                "method",
            )

    def objection(self, model: Model, most_items_each: int) -> str | None:
        """Why this method has no guarantee on such a panel, if it has none."""
        try:
            self.check_suits(model)
        except InvalidInput as error:
            return str(error)
        if self.name == "erm" and self.loss == "squared":
            return "Under squared loss, exaggerating pulls the fit towards you."
        if self.name == "erm" and most_items_each > 1:
            return "An expert who labels several items can gain by lying about some of them."
        return None

    def guarantee(self, model: Model, most_items_each: int) -> str:
        """In English. A panel stores it, and its page looks the translation up by this text."""
        if objection := self.objection(model, most_items_each):
            return f"No guarantee. {objection}"
        if self.name == "vcg":
            return gettext_noop(
                "No expert alone gains by lying, provided that the payments are collected and that "
                "a unit of loss is worth a unit of payment to them. The fit is the best possible."
            )
        if self.name == "erm":
            return gettext_noop(
                "No group of experts can lie so that all its members gain, and nobody pays. "
                "The fit is the best possible."
            )
        return gettext_noop(
            "No group of experts can lie so that all its members gain, and nobody pays. "
            "The fit's risk is at most 3 times the least possible."
        )


METHODS = (
    Method("erm"),
    Method("project-and-fit"),
    Method("vcg"),
    Method("vcg", "squared"),
    Method("erm", "squared"),
)
"""From the strongest guarantee to none."""


def coefficient_names(model: Model, features: list[str]) -> list[str]:
    if model == "constant":
        return [INTERCEPT]
    if model == "proportional" and len(features) != 1:
        raise InvalidInput(
            f"The proportional model needs exactly one feature, not {len(features)}.", "model"
        )
    if not features:
        raise InvalidInput("The linear model needs at least one feature.", "model")
    return features if model == "proportional" else [INTERCEPT, *features]
