"""An expert's closes as an iCalendar feed (RFC 5545)."""

from datetime import timedelta

from django.utils import timezone
from icalendar import Calendar
from icalendar import Event as CalendarEvent

from tournament.events.models import Event
from tournament.experts.models import Expert

MOST_EVENTS = 1000


def closes_feed(expert: Expert, site: str) -> bytes:
    now = timezone.now()
    events = Event.objects.filter(
        tournament__entries__expert=expert,
        is_published=True,
        closes_at__gte=now - timedelta(days=30),
    )
    feed = Calendar(
        {"prodid": "-//Truecast//Closes//EN", "version": "2.0", "x-wr-calname": "Truecast"}
    )
    for event in events.select_related("tournament").order_by("closes_at")[:MOST_EVENTS]:
        entry, url = CalendarEvent(), site + event.get_absolute_url()
        entry.add("uid", url)
        entry.add("url", url)
        entry.add("dtstamp", now)
        entry.add("dtstart", event.closes_at)
        entry.add("summary", f"Closes: {event.title}")
        entry.add("description", event.tournament.title)
        feed.add_component(entry)
    written: bytes = feed.to_ical()
    return written
