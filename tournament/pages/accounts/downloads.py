from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils import translation

from forecasting.errors import NotAllowed
from tournament.experts.models import Expert
from tournament.machinery.rates import heavy
from tournament.notices.calendar import closes_feed
from tournament.pages.access import signed_in
from tournament.pages.attachments import attachment_headers
from tournament.pages.formatting import site_url
from tournament.pages.transfer.downloads import accepts_token, has_limited_token
from tournament.privacy.accounts import personal_data


@heavy
def calendar(request: HttpRequest, code: str) -> HttpResponse:
    expert = get_object_or_404(Expert, calendar_code=code)
    with translation.override(expert.language):  # a calendar program has none of its own
        feed = closes_feed(expert, site_url(request))
    return HttpResponse(feed, content_type="text/calendar; charset=utf-8")


@accepts_token
@login_required
@heavy
def own_data(request: HttpRequest) -> HttpResponse:
    if has_limited_token(request):
        raise NotAllowed("This token is limited to reading and forecasting.")
    expert = signed_in(request)
    panels = list(expert.memberships.values("panel__slug", "items", "labels"))
    return JsonResponse(
        personal_data(expert) | {"panels": panels}, headers=attachment_headers("truecast-data.json")
    )
