"""A panel before it opens: its items, its experts, and who labels what."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import chain

import msgspec
import numpy as np
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from forecasting import limits
from forecasting.errors import InvalidInput, NotAllowed, NotOpen
from forecasting.files.items import Items
from forecasting.language import whole
from forecasting.regression.fitting import check_numbers, check_panel_size
from forecasting.regression.methods import INTERCEPT, METHODS, Method, Model, coefficient_names
from tournament.activity.log import log_action
from tournament.events.plans import check_year
from tournament.experts.accounts import require_may_organise
from tournament.experts.models import Expert
from tournament.machinery.markup import Rendered
from tournament.machinery.storage import save_fields
from tournament.machinery.texts import check_text
from tournament.panels.models import Member, Panel, PanelStatus
from tournament.tournaments.settings import check_slug

MOST_ITEMS = 10_000
MOST_ITEMS_EACH = 1_000
MOST_MEMBERS = 10_000
_ONLY_WHILE = {
    PanelStatus.DRAFT: gettext_noop(
        "The panel froze when it opened: its settings, items and experts."
    ),
    PanelStatus.OPEN: gettext_noop("This panel is not open for labels."),
}


@contextmanager
def changing(panel: Panel, status: PanelStatus | None, action: str = "") -> Iterator[None]:
    """Locks and reloads the panel, so that a label and the close exclude each other."""
    with transaction.atomic():
        panel.refresh_from_db(from_queryset=Panel.objects.select_for_update(no_key=True))
        if status and panel.status != status:
            raise NotOpen(gettext(_ONLY_WHILE[status]))
        yield
        if action:
            log_action(f"{action} in the panel {panel.slug}")


class Outline(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    title: str
    model: Model
    description: str = ""
    is_public: bool = False


def outline_of(panel: Panel) -> Outline:
    return msgspec.convert(panel, Outline, from_attributes=True)


def _apply(panel: Panel, outline: Outline, html: Rendered) -> None:
    check_text(outline.title, "title", 200, required=True)
    check_text(outline.description, "description")
    if panel.item_names:
        coefficient_names(outline.model, panel.feature_names)
    html.put(panel, "description", outline.description)
    panel.title, panel.model_name, panel.is_public = outline.title, outline.model, outline.is_public
    panel.save()


def create_panel(organiser: Expert, slug: str, outline: Outline) -> Panel:
    require_may_organise(organiser)
    check_slug(slug)
    panel, html = Panel(slug=slug, organiser=organiser), Rendered([outline.description])
    try:
        with transaction.atomic():
            _apply(panel, outline, html)
            log_action(f"Created the panel {slug}")
    except IntegrityError:
        raise InvalidInput(f"A panel already has the address “{slug}”.", "slug") from None
    return panel


def change_panel(panel: Panel, **changes: object) -> None:
    """Takes some of an `Outline`'s fields."""
    html = Rendered([str(changes.get("description", ""))])
    with changing(panel, PanelStatus.DRAFT, "Changed the settings"):
        outline = msgspec.structs.replace(outline_of(panel), **changes)
        if outline.is_public and not panel.is_public and panel.members.exists():
            raise InvalidInput(
                "Experts joined on the promise that only this panel sees their labels.", "is_public"
            )
        _apply(panel, outline, html)


def delete_panel(panel: Panel) -> None:
    with changing(panel, PanelStatus.DRAFT, "Deleted everything"):
        panel.delete()


def set_items(panel: Panel, items: Items) -> None:
    """Replaces them all, which clears the assignments."""
    if not 1 <= len(items.names) <= MOST_ITEMS:
        raise InvalidInput(f"A panel has from 1 to {MOST_ITEMS:,} items.")
    check_panel_size(Method("erm"), 1, 1, len(items.feature_names))
    if len({INTERCEPT, *items.feature_names}) <= len(items.feature_names):
        raise InvalidInput(f"Each feature needs a name of its own, other than “{INTERCEPT}”.")
    for name in (*items.names, *items.feature_names):
        check_text(name, "name", limits.TITLE_CHARACTERS, required=True)
    check_numbers(items.features)
    coefficient_names(panel.model, items.feature_names)
    with changing(panel, PanelStatus.DRAFT, "Set the items"):
        panel.item_names, panel.feature_names = items.names, items.feature_names
        panel.feature_values, panel.hand_size = items.features.ravel(), 0
        panel.save()
        panel.members.update(items=[])


def join(panel: Panel, expert: Expert) -> Member:
    if member := panel.members.filter(expert=expert).first():
        return member
    if expert.pk == panel.organiser_id:
        raise NotAllowed(
            gettext("The organiser chooses who labels what, so cannot be one of the experts.")
        )
    with changing(panel, PanelStatus.DRAFT):
        if panel.members.count() >= MOST_MEMBERS:
            raise InvalidInput(
                gettext("A panel has at most %(most)s experts.") % {"most": whole(MOST_MEMBERS)}
            )
        panel.member_count += 1
        panel.save(update_fields=["member_count"])
        place = {"number": panel.member_count, "items": _late_hand(panel)}
        return panel.members.get_or_create(expert=expert, defaults=place)[0]


def _late_hand(panel: Panel) -> list[int]:
    """The items that have the fewest experts, with ties broken at random."""
    if not panel.hand_size:
        return []
    held = Counter(chain.from_iterable(panel.members.values_list("items", flat=True)))
    deck = (np.random.default_rng().permutation(len(panel.item_names)) + 1).tolist()
    return sorted(sorted(deck, key=held.__getitem__)[: panel.hand_size])


def remove_member(panel: Panel, number: int) -> None:
    with changing(panel, PanelStatus.DRAFT, "Removed an expert"):
        panel.members.filter(number=number).delete()


def assign(panel: Panel, number: int, items: Sequence[int]) -> None:
    with changing(panel, PanelStatus.DRAFT, "Assigned items"):
        if unknown := [item for item in items if not 1 <= item <= len(panel.item_names)]:
            raise InvalidInput(f"There is no item {unknown[0]}.", "items")
        if len(items) > MOST_ITEMS_EACH:
            raise InvalidInput(f"An expert labels at most {MOST_ITEMS_EACH:,} items.", "items")
        panel.members.filter(number=number).update(items=sorted(set(items)))


def assign_at_random(panel: Panel, each: int, seed: int | None = None) -> None:
    """Deals from a shuffled deck, so that the items are covered as evenly as they can be."""
    with changing(panel, PanelStatus.DRAFT, "Dealt the items"):
        count, members = len(panel.item_names), list(panel.members.order_by("number"))
        if not (count and members):
            raise InvalidInput("Add the items and invite the experts first.")
        most = min(count, MOST_ITEMS_EACH)
        if not 1 <= each <= most:
            raise InvalidInput(f"Each expert gets from 1 to {most:,} items.", "each")
        check_panel_size(Method("erm"), len(members), each * len(members), 0)
        generator = np.random.default_rng(seed)
        hands = np.resize(generator.permutation(count) + 1, (len(members), each))
        for member, hand in zip(members, generator.permutation(hands), strict=True):
            member.items = sorted(hand.tolist())
        save_fields(members, "items")
        panel.hand_size = each
        panel.save(update_fields=["hand_size"])


def hand_sizes(panel: Panel) -> list[int]:
    return [len(items) for items in panel.members.values_list("items", flat=True) if items]


def objections(panel: Panel) -> dict[Method, str | None]:
    """For each method, why this panel cannot use it, if it cannot."""
    most = max(hand_sizes(panel), default=1)
    return {method: method.objection(panel.model, most) for method in METHODS}


def open_panel(panel: Panel, method: Method, closes_at: datetime) -> None:
    with changing(panel, PanelStatus.DRAFT, "Opened the labelling"):
        if not (sizes := hand_sizes(panel)):
            raise InvalidInput("Assign items to the experts first.")
        if objection := method.objection(panel.model, max(sizes)):
            raise InvalidInput(f"This method has no guarantee here. {objection}", "method")
        check_panel_size(method, len(sizes), sum(sizes), len(panel.feature_names))
        check_year(closes_at, "closes_at")
        if closes_at <= timezone.now():
            raise InvalidInput("The close is in the past.", "closes_at")
        panel.method_name, panel.loss = method.name, method.loss
        panel.closes_at = closes_at.astimezone(UTC)
        panel.guarantee = method.guarantee(panel.model, max(sizes))
        panel.save()
