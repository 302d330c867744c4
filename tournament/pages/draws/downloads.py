from django.http import HttpResponse, StreamingHttpResponse

from tournament.draws.reading import receipt_of
from tournament.ledger.export import export
from tournament.pages.access import Visit, tournament_page
from tournament.pages.attachments import attachment_headers, streamed_attachment
from tournament.pages.draws.draw import find_draw


@tournament_page
def receipt(visit: Visit, label: str) -> HttpResponse:
    headers = attachment_headers(f"{visit.tournament.slug}-draw-{label}.json")
    return HttpResponse(
        receipt_of(find_draw(visit, label)), content_type="application/json", headers=headers
    )


@tournament_page
def ledger_export(visit: Visit) -> StreamingHttpResponse:
    return streamed_attachment(
        f"{visit.tournament.slug}.jsonl", "application/jsonl", export(visit.tournament)
    )
