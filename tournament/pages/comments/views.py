from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from tournament.comments.posting import comment, set_hidden
from tournament.pages.access import Visit, organiser_page, signed_in, tournament_page
from tournament.pages.comments.forms import CommentForm
from tournament.pages.events.event import event_page
from tournament.visibility import visible_comments


@login_required
@require_POST
@tournament_page
def add_comment(visit: Visit, number: int) -> HttpResponse:
    event, form = visit.event(number), CommentForm(visit.posted)
    if form.is_valid():
        with form.showing_refusals():
            comment(event, signed_in(visit.request), form.cleaned_data["text"])
            return redirect(f"{event.get_absolute_url()}?page=-1#discussion")
    return event_page(visit, event, form)


@require_POST
@organiser_page
def hide_comment(visit: Visit, number: int, comment_id: int) -> HttpResponse:
    event = visit.event(number)
    shown = get_object_or_404(visible_comments(visit.viewer, event), pk=comment_id)
    set_hidden(shown, hidden="hide" in visit.posted)
    return redirect(f"{event.get_absolute_url()}#discussion")
