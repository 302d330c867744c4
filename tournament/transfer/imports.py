"""An upload's two steps, both run by a task: reading it for a preview, and storing it."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

import msgspec
from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from msgspec.structs import replace

from forecasting import limits
from forecasting.batches import Progress
from forecasting.errors import InvalidInput, TruecastError
from forecasting.files.contest import Contest, read_contest
from forecasting.files.layout import Layout
from forecasting.files.reading import BadFile, Reading
from forecasting.files.roster import read_roster
from forecasting.files.rows import Upload
from tournament.activity.log import log_action
from tournament.entries.admission import invite
from tournament.tournaments.models import Tournament
from tournament.transfer import previews
from tournament.transfer.contests import import_contest
from tournament.transfer.models import Import, Piece, Slot
from tournament.transfer.outcomes import import_outcomes, read_outcomes
from tournament.transfer.previews import Report

Kind, State = Import.Kind, Import.State
KEPT_FOR = timedelta(days=1)
MOST_ATTEMPTS = 2
_PIECE_BYTES = 2 * 2**20


class _Superseded(Exception):
    """Another process has taken the job over, or it was given up."""


def start_import(
    tournament: Tournament,
    kind: str,
    main: "File[Any] | None",
    forecasts: "File[Any] | None" = None,
    zone: str = "",
) -> Import:
    forecasts = forecasts if kind == Kind.CONTEST else None
    files = {slot: file for slot, file in zip(Slot, (main, forecasts), strict=True) if file}
    if not files:
        raise InvalidInput("Choose a file.", "file")
    for file in files.values():
        if file.size > limits.UPLOAD_BYTES:
            raise InvalidInput(f"{file.name} is larger than {limits.UPLOAD_BYTES // 2**20} MB.")
    job = tournament.imports.create(
        kind=kind,
        state=State.UPLOADING,
        layout=msgspec.to_builtins(fresh_layouts(zone)),
        **{f"{slot}_name": file.name for slot, file in files.items()},
    )
    for slot, file in files.items():
        while data := file.read(_PIECE_BYTES):
            job.pieces.create(slot=slot, data=data)
    Import.objects.filter(pk=job.pk).update(state=State.READING)
    log_action("Uploaded files to import", tournament.pk)
    return job


def fresh_layouts(zone: str) -> dict[str, Layout]:
    return {slot.value: Layout(zone=zone) for slot in Slot}


def layouts_of(job: Import) -> dict[str, Layout]:
    return {
        slot.value: msgspec.convert(job.layout.get(slot, {}), Layout, str_keys=True)
        for slot in Slot
    }


def report_of(job: Import) -> Report:
    return msgspec.convert(job.report, Report)


def slot_of(reading: Reading) -> str:
    return (Slot.FORECASTS if reading.kind == "forecasts" else Slot.MAIN).value


def _move_on(jobs: QuerySet[Import], state: str, **changes: Any) -> bool:
    return bool(jobs.update(state=state, attempts=0, percent_done=0, leased_until=None, **changes))


def read_again(job: Import, layouts: Mapping[str, Layout]) -> None:
    waiting = Import.objects.filter(pk=job.pk, state__in=[State.PREVIEW, State.FAILED])
    if _move_on(waiting, State.READING, layout=msgspec.to_builtins(layouts, str_keys=True)):
        log_action("Said how to read an import", job.tournament_id)


def confirm(job: Import) -> None:
    if _move_on(Import.objects.filter(pk=job.pk, state=State.PREVIEW), State.STORING):
        log_action(f"Imported {report_of(job).summary}", job.tournament_id)


def give_up(jobs: QuerySet[Import]) -> None:
    """For those whose process died, and again when it was tried once more."""
    cause = (
        "The server stopped twice while working on this import, perhaps for lack of memory. "
        "Its log may say why. Try again, or with smaller files."
    )
    for job in jobs:
        report = replace(report_of(job), problems=[cause], listings=[])
        _move_on(jobs.filter(pk=job.pk), State.FAILED, report=msgspec.to_builtins(report))


def advance(job: Import, progress: Progress) -> None:
    this_attempt = Import.objects.filter(pk=job.pk, state=job.state, attempts=job.attempts)
    step = _Step(job, this_attempt, progress)
    try:
        if job.state == State.READING:
            report = replace(step.preview(), readings=step.readings)
            _move_on(this_attempt, State.PREVIEW, report=msgspec.to_builtins(report))
        else:
            step.store()
            _delete_pieces(job.pieces.all())
    except _Superseded:
        return
    except TruecastError as error:
        refusal = error if isinstance(error, BadFile) else BadFile([str(error)])
        report = Report(problems=refusal.problems, readings=refusal.readings or step.readings)
        _move_on(this_attempt, State.FAILED, report=msgspec.to_builtins(report))


class _Step:
    def __init__(self, job: Import, this_attempt: QuerySet[Import], renew_lease: Progress) -> None:
        self.job, self.this_attempt, self.renew_lease = job, this_attempt, renew_lease
        self.tournament, self.layouts = job.tournament, layouts_of(job)
        self.readings: list[Reading] = []

    def _upload(self, slot: Slot) -> Upload:
        pieces = self.job.pieces.filter(slot=slot).order_by("pk").values_list("data", flat=True)
        return Upload(getattr(self.job, f"{slot}_name"), b"".join(pieces.iterator(1)))

    def _contest(self) -> Contest:
        contest = read_contest(
            self._upload(Slot.MAIN) if self.job.main_name else None,
            self._upload(Slot.FORECASTS) if self.job.forecasts_name else None,
            self.layouts[Slot.FORECASTS],
            self.layouts[Slot.MAIN],
            self.renew_lease,
        )
        self.readings = contest.readings
        return contest

    def preview(self) -> Report:
        layout = self.layouts[Slot.MAIN]
        if self.job.kind == Kind.ROSTER:
            people, self.readings = read_roster(self._upload(Slot.MAIN), layout)
            return previews.preview_roster(self.tournament, people)
        if self.job.kind == Kind.OUTCOMES:
            verdicts, self.readings = read_outcomes(
                self.tournament, self._upload(Slot.MAIN), layout
            )
            return previews.preview_outcomes(verdicts, layout.zone)
        return previews.preview_contest(self.tournament, self._contest(), layout.zone)

    def store(self) -> None:
        tournament, layout = self.tournament, self.layouts[Slot.MAIN]
        if self.job.kind == Kind.ROSTER:
            people, self.readings = read_roster(self._upload(Slot.MAIN), layout)
            fields = {person.address: person.fields for person in people}
            with transaction.atomic():
                invite(tournament, list(fields), fields)
                self._mark_done()
        elif self.job.kind == Kind.OUTCOMES:
            verdicts, self.readings = read_outcomes(tournament, self._upload(Slot.MAIN), layout)
            import_outcomes(tournament, verdicts, self._progress, self._mark_done)
        else:
            contest = self._contest()
            import_contest(
                tournament, contest, progress=self._progress, with_last_step=self._mark_done
            )

    def _progress(self, done: int, total: int) -> None:
        self.renew_lease(done, total)
        if (percent := 100 * done // total) >= self.job.percent_done + 5:
            self.job.percent_done = percent
            self.this_attempt.update(percent_done=percent)

    def _mark_done(self) -> None:
        """In the transaction that stores it, so that a second worker stores nothing."""
        report = Report(summary=report_of(self.job).summary)
        if not _move_on(self.this_attempt, State.DONE, report=msgspec.to_builtins(report)):
            raise _Superseded


def draw_progress(tournament: Tournament) -> tuple[int, int]:
    """How many imported events have had their draw, and how many there are."""
    history = tournament.events.filter(is_imported=True)
    return history.filter(is_drawn=True).count(), history.count()


def _delete_pieces(pieces: QuerySet[Piece]) -> None:
    for pk in list(pieces.values_list("pk", flat=True)):
        Piece.objects.filter(pk=pk).delete()


def forget_old_imports() -> None:
    old = Import.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)
    old = old.exclude(state__in=[State.READING, State.STORING])
    if old.exists():
        _delete_pieces(Piece.objects.filter(job__in=old))
        old.only("pk").delete()
