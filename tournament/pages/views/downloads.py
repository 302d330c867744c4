from collections.abc import Iterable

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from tournament.draws.reading import receipt_of
from tournament.events import ledger
from tournament.events.privacy import personal_data
from tournament.experts.models import Expert
from tournament.pages.access import Visit, signed_in, tournament_page
from tournament.pages.formatting import site_url
from tournament.pages.views.draws import find_draw
from tournament.transfer.sheets import SHEETS, as_csv


def _attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": content_disposition_header(True, name) or ""}


def _stream(name: str, content_type: str, chunks: Iterable[bytes]) -> StreamingHttpResponse:
    return StreamingHttpResponse(chunks, content_type=content_type, headers=_attachment(name))


@tournament_page
def receipt(visit: Visit, label: str) -> HttpResponse:
    headers = _attachment(f"{visit.tournament.slug}-draw-{label}.json")
    return HttpResponse(
        receipt_of(find_draw(visit, label)), content_type="application/json", headers=headers
    )


@tournament_page
def export(visit: Visit) -> StreamingHttpResponse:
    return _stream(
        f"{visit.tournament.slug}.jsonl", "application/jsonl", ledger.export(visit.tournament)
    )


@tournament_page
def sheet(visit: Visit, name: str) -> StreamingHttpResponse:
    if name not in SHEETS:
        raise Http404
    rows = SHEETS[name](visit.tournament)
    return _stream(f"{visit.tournament.slug}-{name}.csv", "text/csv; charset=utf-8", as_csv(rows))


def calendar(request: HttpRequest, code: str) -> HttpResponse:
    from tournament.notices.calendar import closes_feed  # icalendar is slow to load

    feed = closes_feed(get_object_or_404(Expert, calendar_code=code), site_url(request))
    return HttpResponse(feed, content_type="text/calendar; charset=utf-8")


@login_required
def own_data(request: HttpRequest) -> HttpResponse:
    expert = signed_in(request)
    panels = list(expert.memberships.values("panel__slug", "items", "labels"))
    return JsonResponse(
        personal_data(expert) | {"panels": panels}, headers=_attachment("truecast-data.json")
    )
