"""What other pages show of the inbox."""

from collections.abc import Collection
from typing import Any

from django.core.paginator import Paginator
from django.utils import timezone
from django.utils.html import format_html_join

from tournament.events.models import Event
from tournament.inbox.items import gathered, items_of, marks_of
from tournament.inbox.updates import OF_COMMENTS, Inbox, Topic
from tournament.pages.access import Visit


def list_context(inbox: Inbox, per_page: int, number: str | None = None) -> dict[str, Any]:
    """For inbox/items.html."""
    shown_at = timezone.now()
    page = Paginator(gathered(inbox.unread()), per_page).get_page(number)
    return {"unread": page, "items": items_of(inbox, list(page)), "shown_at": shown_at.isoformat()}


def marks_on(visit: Visit, events: Collection[Event]) -> dict[int | None, str]:
    """As HTML, by the event's id."""
    inbox = Inbox.within(visit.role)
    updates = inbox.unread_of(events) if inbox else []
    return {
        event: format_html_join(
            "", '<span class="badge unread">{}</span>', ([it.label] for it in topics)
        )
        for event, topics in marks_of(updates).items()
    }


def event_context(visit: Visit, event: Event) -> dict[str, Any]:
    """For inbox/since.html. To open an event's page is to read its updates."""
    inbox = Inbox.within(visit.role)
    if not (inbox and (updates := inbox.unread_of([event]))):
        return {}
    if "Truecast-Refresh" not in visit.request.headers:  # a script would not show them
        inbox.mark_read(event, updates[-1].at)
    told = [it for it in updates if it.topic not in (Topic.OPENING, Topic.RESULT)]
    return {
        "since": items_of(inbox, [told])[0] if told else None,
        "unread_comments": {it.source for it in told if it.topic in OF_COMMENTS},
    }
