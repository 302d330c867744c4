"""Readers put reports on the to-do list. Nothing else does, so an unread one costs nothing."""

from collections.abc import Sequence

from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext

from forecasting.report.results import Side
from tournament.machinery import rates
from tournament.machinery.errors import TooOften, TryLater
from tournament.reports.models import StoredReport, StoredSide
from tournament.reports.scopes import WHOLE, Scope, fingerprint_of
from tournament.tournaments.models import Tournament

MOST_WAITING = 8
"""On the whole site. Like the next, it counts no report of a whole tournament."""
MOST_KEPT = 30
"""For each tournament."""
_TASK_SECONDS = 0.5


class NotReady(TryLater):
    """For a file, which cannot say that it is out of date."""

    status = 409
    code = "not_ready"

    def __init__(self) -> None:
        super().__init__(gettext("The report is being worked out. Try again in a moment."), 3)


def ask_for_report(
    request: HttpRequest, tournament: Tournament, scope: Scope
) -> tuple[StoredReport, bool]:
    """The report as it is stored, and whether that is up to date. If not, it soon will be."""
    report = _stored(tournament, scope)
    if report and report.fingerprint == fingerprint_of(tournament, scope):
        return report, True
    return _put_on_the_list(request, tournament, scope, report), False


def ask_for_sides(
    request: HttpRequest, tournament: Tournament, scope: Scope, sides: Sequence[Side]
) -> tuple[list[StoredSide | None], bool]:
    """Likewise. None stands for one that has never been worked out."""
    report, fingerprint = _stored(tournament, scope), fingerprint_of(tournament, scope)
    keys = [StoredSide.key_of(side) for side in sides]
    found = {it.side_key: it for it in report.sides.filter(side_key__in=keys)} if report else {}
    lagging = {key for key in keys if key not in found or found[key].fingerprint != fingerprint}
    is_asked = all(key in found and found[key].is_asked for key in lagging)
    if lagging and not (is_asked and report and report.asked_at):
        with transaction.atomic():
            report = _put_on_the_list(request, tournament, scope, report)
            for key in sorted(lagging):
                report.sides.update_or_create(side_key=key, defaults={"is_asked": True})
    return [it if (it := found.get(key)) and it.fingerprint else None for key in keys], not lagging


def _stored(tournament: Tournament, scope: Scope) -> StoredReport | None:
    reports = StoredReport.objects.filter(tournament=tournament, scope_key=scope.key)
    return reports.defer("packed_experts", "packed_events").first()


def _put_on_the_list(
    request: HttpRequest, tournament: Tournament, scope: Scope, report: StoredReport | None
) -> StoredReport:
    if report and report.asked_at:
        return report
    with transaction.atomic():
        if scope != WHOLE:
            _make_room(request, tournament, scope)
        reports = StoredReport.objects.defer(*StoredReport.PACKED)
        asked, _ = reports.update_or_create(
            {"asked_at": timezone.now()}, tournament=tournament, scope_key=scope.key
        )
    return report or asked


def _make_room(request: HttpRequest, tournament: Tournament, scope: Scope) -> None:
    """There is no end to the filters that a reader can think of."""
    others = StoredReport.objects.exclude(scope_key=WHOLE.key).only("pk")
    if others.filter(asked_at__isnull=False).count() >= MOST_WAITING:
        raise TooOften(gettext("Many reports are being worked out. Try again in a moment."), 5)
    rates.charge(request, _TASK_SECONDS)
    done = others.filter(tournament=tournament, asked_at=None).exclude(scope_key=scope.key)
    others.filter(pk__in=[it.pk for it in done.order_by("-pk")[MOST_KEPT - 1 :]]).delete()
