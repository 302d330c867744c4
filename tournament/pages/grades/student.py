"""One student's points, event by event, where a teacher excuses them."""

from typing import NamedTuple

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from forecasting.errors import InvalidInput
from tournament.entries.models import Entry
from tournament.events.models import Event
from tournament.grades.excusing import count_again, events_named, excuse
from tournament.grades.gradebook import Gradebook, closed_before_joining
from tournament.machinery.rates import heavy
from tournament.pages.access import Visit, organiser_page, page_of
from tournament.pages.grades.gradebook import choice_in_links, choice_of

_EVENTS_PER_PAGE = 200


class Line(NamedTuple):
    event: Event
    is_excused: bool
    state: str
    loss: float | None = None
    earned: float = 0
    possible: float = 0


_BEFORE_JOINING = "Closed before they joined"


def _lines(book: Gradebook, entry: Entry, *, joined_late: bool) -> list[Line]:
    excused, number = set(entry.excuses.values_list("event", flat=True)), entry.number
    lines = {
        event: Line(event, event.pk in excused, "Counts for nobody" * bool(event.resolution))
        for event in book.syllabus.events
    }
    for each in book.syllabus.earnings():
        event, loss = each.event, None
        if each.is_answered[number]:
            state, loss = "Answered", float(each.losses[number])
        elif each.is_too_late[number]:
            state = "Answered after the outcome was known"
        elif not event.asks(entry):
            state = "Not asked"
        elif joined_late and closed_before_joining(event, entry):
            state = _BEFORE_JOINING
        else:
            state = "Skipped"
        points = float(each.earned[number]), float(each.possible[number])
        lines[event] = Line(event, event.pk in excused, state, loss, *points)
    return list(lines.values())


def _change(visit: Visit, entry: Entry) -> None:
    undone, ticked = visit.posted.getlist("undo"), visit.posted.getlist("event")
    numbers = {int(text) for text in undone or ticked if text.isdecimal() and len(text) < 10}
    try:
        (count_again if undone else excuse)(entry, numbers)
    except InvalidInput as error:
        messages.error(visit.request, str(error))
    else:
        done = "No longer excused" if undone else "Excused"
        messages.success(visit.request, f"{done} from {events_named(numbers)}.")


@organiser_page
@heavy
def show(visit: Visit, number: int) -> HttpResponse:
    entry = get_object_or_404(visit.tournament.entries.listed(), number=number)
    if visit.posted is not None:
        _change(visit, entry)
        return redirect(visit.request.get_full_path())
    choice = choice_of(visit)._replace(field=None, value="", who="")
    book = Gradebook(visit.tournament, choice, only=entry)
    if not book.marks:
        raise Http404
    [mark] = book.marks
    lines = _lines(book, entry, joined_late=mark.before_joining > 0)
    return visit.render(
        "grades/student.html",
        book=book,
        mark=mark,
        page=page_of(visit.request, lines, _EVENTS_PER_PAGE),
        earned=sum(line.earned for line in lines),
        possible=sum(line.possible for line in lines),
        missed=[it.event.number for it in lines if it.state == _BEFORE_JOINING and it.possible],
        choice=choice_in_links(visit),
    )
