from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404

from tournament.experts.models import Expert
from tournament.pages.access import signed_in
from tournament.pages.attachments import attachment_headers
from tournament.pages.formatting import site_url
from tournament.privacy.accounts import personal_data


def calendar(request: HttpRequest, code: str) -> HttpResponse:
    from tournament.notices.calendar import closes_feed  # icalendar is slow to load

    feed = closes_feed(get_object_or_404(Expert, calendar_code=code), site_url(request))
    return HttpResponse(feed, content_type="text/calendar; charset=utf-8")


@login_required
def own_data(request: HttpRequest) -> HttpResponse:
    expert = signed_in(request)
    panels = list(expert.memberships.values("panel__slug", "items", "labels"))
    return JsonResponse(
        personal_data(expert) | {"panels": panels}, headers=attachment_headers("truecast-data.json")
    )
