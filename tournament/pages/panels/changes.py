"""A draft panel's forms, which ask again if the panel changed while they were open."""

from typing import Any

from forecasting.files.text import listed, plural
from forecasting.receipts.canonical import sha256
from tournament.pages.change_forms import ChangeForm
from tournament.pages.confirmations import Confirmation
from tournament.pages.panels.forms import HandForm, HandSizeForm, ItemsForm, OpeningForm, PanelForm
from tournament.panels.models import Panel


def _version(*contents: Any) -> str:
    """Tells apart two lists whose summaries read alike."""
    return f"(version {sha256(repr(contents).encode())[:6]})"


def items_of(panel: Panel) -> dict[str, str]:
    if not panel.item_names:
        return {"Items": ""}
    version = _version(panel.item_names, panel.feature_names, panel.features.tolist())
    return {"Items": f"{listed(panel.item_names)} {version}"}


def plan_of(panel: Panel) -> dict[str, str]:
    hands = list(panel.members.order_by("number").values_list("items", flat=True))
    held = [hand for hand in hands if hand]
    dealt = f"{plural(sum(map(len, held)), 'item')} for {plural(len(held), 'expert')}"
    return items_of(panel) | {
        "Model": panel.model_name,
        "Experts": f"{len(hands):,}",
        "Assignments": f"{dealt} {_version(held)}" if held else "",
    }


class SettingsChange(ChangeForm, PanelForm):
    pass


class ItemsChange(Confirmation, ItemsForm):
    pass


class HandChange(Confirmation, HandForm):
    pass


class Dealing(Confirmation, HandSizeForm):
    pass


class Opening(Confirmation, OpeningForm):
    pass
