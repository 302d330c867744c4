"""An import's two slow steps, both run by a task: reading it for a preview, and storing it."""

from typing import NoReturn

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from msgspec.structs import replace

from forecasting.errors import TruecastError
from forecasting.files.contest import Contest, read_contest
from forecasting.files.reading import BadFile, Reading
from forecasting.files.roster import read_roster
from forecasting.files.rows import Upload
from tournament.entries.invites import add_to_roster
from tournament.transfer import previews
from tournament.transfer.contests import import_contest
from tournament.transfer.imports import Kind, State, delete_pieces, layouts_of, move_on, report_of
from tournament.transfer.models import Import, Slot
from tournament.transfer.reports import Report
from tournament.transfer.updates import Changes, Update, read_update, store_update, takes_updates


class _Superseded(Exception):
    """Another process has taken the job over, or it was given up or sent back to its preview."""


def advance(job: Import) -> None:
    this_attempt = Import.objects.filter(pk=job.pk, state=job.state, attempts=job.attempts)
    step = _Step(job, this_attempt)
    try:
        if job.state == State.READING:
            report = replace(step.preview(), readings=step.readings)
            move_on(this_attempt, State.PREVIEW, report=msgspec.to_builtins(report))
        else:
            step.store()
            delete_pieces(job.pieces.all())
    except _Superseded:
        return
    except TruecastError as error:
        refusal = error if isinstance(error, BadFile) else BadFile([str(error)])
        report = Report(problems=refusal.problems, readings=refusal.readings or step.readings)
        move_on(this_attempt, State.FAILED, report=msgspec.to_builtins(report))


class _Step:
    def __init__(self, job: Import, this_attempt: QuerySet[Import]) -> None:
        self.job, self.this_attempt = job, this_attempt
        self.tournament, self.layouts = job.tournament, layouts_of(job)
        self.readings: list[Reading] = []

    def _upload(self, slot: Slot) -> Upload:
        pieces = self.job.pieces.filter(slot=slot).order_by("pk").values_list("data", flat=True)
        return Upload(getattr(self.job, f"{slot}_name"), b"".join(pieces.iterator(1)))

    def _files(self) -> tuple[Upload | None, Upload | None]:
        return (
            self._upload(Slot.MAIN) if self.job.main_name else None,
            self._upload(Slot.FORECASTS) if self.job.forecasts_name else None,
        )

    @property
    def _is_update(self) -> bool:
        return self.job.kind == Kind.OUTCOMES or takes_updates(self.tournament)

    def _update(self) -> Update:
        layouts = self.layouts[Slot.FORECASTS], self.layouts[Slot.MAIN]
        update = read_update(self.tournament, *self._files(), *layouts, self.job.reason)
        self.readings = update.readings
        return update

    def _contest(self) -> Contest:
        contest = read_contest(
            *self._files(), self.layouts[Slot.FORECASTS], self.layouts[Slot.MAIN]
        )
        self.readings = contest.readings
        return contest

    def preview(self) -> Report:
        layout = self.layouts[Slot.MAIN]
        if self.job.kind == Kind.ROSTER:
            people, self.readings = read_roster(self._upload(Slot.MAIN), layout)
            return previews.preview_roster(self.tournament, people)
        if self._is_update:
            return previews.preview_update(self.tournament, self._update(), layout.zone)
        return previews.preview_contest(self.tournament, self._contest(), layout.zone)

    def store(self) -> None:
        tournament, layout = self.tournament, self.layouts[Slot.MAIN]
        if self.job.kind == Kind.ROSTER:
            people, self.readings = read_roster(self._upload(Slot.MAIN), layout)
            with transaction.atomic():
                add_to_roster(tournament, people)
                self._mark_done()
        elif self._is_update:
            update = self._update()
            if not update.replaced.items() <= report_of(self.job).replaced.items():
                self._ask_again(update)
            store_update(tournament, update, self._progress, self._mark_updated)
        else:
            contest = self._contest()
            import_contest(
                tournament, contest, progress=self._progress, with_last_step=self._mark_done
            )

    def _ask_again(self, update: Update) -> NoReturn:
        """It would correct a result that the preview did not show."""
        report = previews.preview_update(self.tournament, update, self.layouts[Slot.MAIN].zone)
        note = "A result was given since your preview, so nothing was stored. Check this new one."
        report = replace(report, notes=[note, *report.notes], readings=self.readings)
        move_on(self.this_attempt, State.PREVIEW, report=msgspec.to_builtins(report))
        raise _Superseded

    def _progress(self, done: int, total: int) -> None:
        if (percent := 100 * done // total) >= self.job.percent_done + 5:
            self.job.percent_done = percent
            self.this_attempt.update(percent_done=percent)

    def _mark_updated(self, changes: Changes) -> None:
        """The tournament may have changed since the preview."""
        self._mark_done(Report(summary=str(changes), notes=changes.notes))

    def _mark_done(self, report: Report | None = None) -> None:
        """In the transaction that stores it, so that a second worker stores nothing."""
        report = report or Report(summary=report_of(self.job).summary)
        if not move_on(self.this_attempt, State.DONE, report=msgspec.to_builtins(report)):
            raise _Superseded
