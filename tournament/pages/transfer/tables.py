from django.http import Http404, StreamingHttpResponse

from tournament.pages.access import Visit, tournament_page
from tournament.pages.attachments import streamed_attachment
from tournament.transfer.csv_tables import TABLES, as_csv


@tournament_page
def sheet(visit: Visit, name: str) -> StreamingHttpResponse:
    if name not in TABLES:
        raise Http404
    rows = TABLES[name](visit.tournament)
    return streamed_attachment(
        f"{visit.tournament.slug}-{name}.csv", "text/csv; charset=utf-8", as_csv(rows)
    )
