"""An upload's two steps, both run by a task: reading it for a preview, and storing it."""

from datetime import timedelta
from typing import TypedDict

import msgspec
from django.db import transaction
from django.utils import timezone

from forecasting.errors import InvalidInput, TruecastError
from forecasting.files import cells
from forecasting.files.contest import Contest, read_contest
from forecasting.files.layout import Layout
from forecasting.files.rows import Upload
from forecasting.files.table import Table
from tournament.activity.log import log_action
from tournament.entries.admission import invite
from tournament.tournaments.models import Tournament
from tournament.transfer.contests import import_contest, plan_import
from tournament.transfer.models import Import
from tournament.transfer.outcomes import import_outcomes, read_outcomes
from tournament.transfer.rosters import read_roster

Kind, State = Import.Kind, Import.State
KEPT_FOR = timedelta(days=1)
_SAMPLE = 10


class Report(TypedDict, total=False):
    summary: str
    notes: list[str]
    header: list[str]
    sample: list[list[str]]
    problems: list[str]
    columns: list[str]
    """The forecasts file's headers, for saying which is which."""


def start_import(
    tournament: Tournament,
    kind: str,
    main: Upload | None,
    forecasts: Upload | None,
    layout: Layout | None = None,
) -> Import:
    if not (main or (forecasts and kind == Kind.CONTEST)):
        raise InvalidInput("Choose a file.", "file")
    for upload in filter(None, (main, forecasts)):
        upload.check_size()
    main, forecasts = main or Upload("", b""), forecasts or Upload("", b"")
    log_action("Uploaded files to import", tournament.pk)
    return tournament.imports.create(
        kind=kind,
        main_name=main.name,
        main_data=main.data,
        forecasts_name=forecasts.name,
        forecasts_data=forecasts.data,
        layout=msgspec.to_builtins(layout or Layout()),
    )


def read_again(job: Import, layout: Layout) -> None:
    waiting = Import.objects.filter(pk=job.pk, state__in=[State.PREVIEW, State.FAILED])
    waiting.update(layout=msgspec.to_builtins(layout), state=State.READING)


def confirm(job: Import) -> None:
    Import.objects.filter(pk=job.pk, state=State.PREVIEW).update(state=State.STORING)
    log_action("Confirmed an import", job.tournament_id)


def advance(job: Import) -> None:
    same_state = Import.objects.filter(pk=job.pk, state=job.state)
    try:
        if job.state == State.READING:
            same_state.update(state=State.PREVIEW, report=_preview(job) | _columns(job))
        elif job.state == State.STORING:
            _store(job)
    except TruecastError as error:
        same_state.update(
            state=State.FAILED, report={"problems": str(error).splitlines(), **_columns(job)}
        )


def draw_progress(tournament: Tournament) -> tuple[int, int]:
    """How many imported events have had their draw, and how many there are."""
    history = tournament.events.filter(is_imported=True)
    return history.filter(is_drawn=True).count(), history.count()


def forget_old_imports() -> None:
    old = Import.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)
    if old.exists():
        old.only("pk").delete()


def _layout(job: Import) -> Layout:
    return msgspec.convert(job.layout, Layout)


def _main(job: Import) -> Upload:
    return Upload(job.main_name, bytes(job.main_data))


def _forecasts(job: Import) -> Upload:
    return Upload(job.forecasts_name, bytes(job.forecasts_data))


def _contest(job: Import) -> Contest:
    return read_contest(
        _main(job) if job.main_name else None,
        _forecasts(job) if job.forecasts_name else None,
        _layout(job),
    )


def _columns(job: Import) -> Report:
    try:
        table = Table(_forecasts(job), cells.ROLES, header_only=True)
    except TruecastError:
        return {}
    return {"columns": [column.header for column in table.columns]}


def _preview(job: Import) -> Report:
    now = timezone.now()
    if job.kind == Kind.ROSTER:
        addresses = read_roster(_main(job))
        sample = [[address] for address in addresses[:_SAMPLE]]
        return {
            "summary": f"{len(addresses):,} people to invite",
            "header": ["Address"],
            "sample": sample,
        }
    if job.kind == Kind.OUTCOMES:
        verdicts = read_outcomes(job.tournament, _main(job), _layout(job).dates, now)
        sample = [
            [event.title, verdict.outcome or "annulled"] for event, verdict in verdicts[:_SAMPLE]
        ]
        return {
            "summary": f"{len(verdicts):,} events to settle",
            "header": ["Event", "Outcome"],
            "sample": sample,
        }
    contest = _contest(job)
    sample = []
    for arrival in plan_import(job.tournament, contest, now)[:_SAMPLE]:
        event, values = arrival.source, arrival.submissions.values
        close = f"{event.closes_at:%Y-%m-%d %H:%M} UTC" if event.closes_at else "in file order"
        first = (
            ", ".join(f"{value / 10**4:g}%" for value in values[:4, 0])
            if event.question.width == 1
            else ""
        )
        sample.append(
            [
                event.title,
                event.question.label,
                close,
                event.outcome or "",
                f"{len(values):,}",
                first,
            ]
        )
    return {
        "summary": contest.summary(),
        "notes": contest.notes,
        "header": ["Event", "Type", "Close", "Outcome", "Forecasts", "The first few"],
        "sample": sample,
    }


def _store(job: Import) -> None:
    contest = _contest(job) if job.kind == Kind.CONTEST else None
    with transaction.atomic():
        # Marked done in the transaction that stores it, so a second worker stores nothing.
        if not Import.objects.filter(pk=job.pk, state=State.STORING).update(
            state=State.DONE, main_data=b"", forecasts_data=b""
        ):
            return
        if contest:
            import_contest(job.tournament, contest)
        elif job.kind == Kind.OUTCOMES:
            import_outcomes(job.tournament, _main(job), _layout(job).dates)
        else:
            invite(job.tournament, read_roster(_main(job)))
