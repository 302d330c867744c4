"""An expert's closes, and the ends of blind parts, as an iCalendar feed (RFC 5545)."""

from datetime import UTC, timedelta

import icalendar
from django.utils import timezone
from django.utils.translation import gettext

from tournament.branding.identity import site_name
from tournament.events.models import Event
from tournament.experts.models import Expert
from tournament.outbox.plain import plain_line

MOST_EVENTS = 1000


def closes_feed(expert: Expert, site: str) -> bytes:
    now = timezone.now()
    events = Event.objects.published().filter(
        tournament__in=expert.entries.with_access().values("tournament"),
        closes_at__gte=now - timedelta(days=30),
    )
    shown = events.select_related("tournament").only(
        *("number", "title", "closes_at", "opens_at", "reveals_at", "scheduled_close"),
        *("is_imported", "tournament__slug", "tournament__title", "tournament__terms_json"),
    )
    calendar = icalendar.Calendar(version="2.0", prodid="-//Truecast//Closes//EN")
    calendar.add("x-wr-calname", plain_line(site_name()))
    # A calendar must hold a component even when nothing closes. This one shows nothing.
    calendar.add_component(icalendar.Timezone.from_tzid("UTC"))
    for event in shown.order_by("closes_at")[:MOST_EVENTS]:
        url = site + event.get_absolute_url()
        deadlines = [(url, gettext("Closes: %(title)s"), event.closes_at)]
        if (reveal := event.reveal) and reveal < event.closes_at:
            deadlines.append((f"{url}#reveal", gettext("Blind part ends: %(title)s"), reveal))
        for uid, what, moment in deadlines:
            item = icalendar.Event()
            item.add("uid", uid)
            item.add("url", url)
            item.add("dtstamp", now)
            item.add("dtstart", moment.astimezone(UTC))
            item.add("summary", what % {"title": plain_line(event.title)})
            item.add("description", plain_line(event.tournament.title))
            calendar.add_component(item)
    return calendar.to_ical()
