"""Pages that each web process keeps for readers who are not signed in."""

from collections.abc import Callable, Hashable

from django.contrib.messages import get_messages
from django.http import HttpResponse
from django.utils import timezone, translation

from tournament.branding.identity import branding
from tournament.pages.access import Visit
from tournament.tournaments.remembering import remembered


def wording() -> tuple[Hashable, ...]:
    """What a key needs, beside its subject, if the text that it keeps is for the reader."""
    return translation.get_language(), timezone.get_current_timezone_name()


def same_for_strangers(
    visit: Visit, render: Callable[[], HttpResponse], unrevised: Callable[[], Hashable] = tuple
) -> HttpResponse:
    """For a page with no forms, and for a minute at most, since it may tell the time.

    `unrevised` changes with whatever else the page shows that starts no new revision.
    """
    if visit.reader.is_authenticated or get_messages(visit.request):
        return render()
    key = "page", visit.request.build_absolute_uri(), wording()
    minute = timezone.now().replace(second=0, microsecond=0)
    stamp = visit.tournament.revision, minute, branding(), unrevised()
    return HttpResponse(remembered(visit.tournament, key, lambda: render().content, stamp=stamp))
