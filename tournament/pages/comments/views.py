from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from tournament.comments import posting, publishing
from tournament.comments.models import Comment, Kind
from tournament.machinery.arrivals import arrival_of
from tournament.pages.access import Visit, organiser_page, signed_in, tournament_page
from tournament.pages.change_forms import locked
from tournament.pages.comments.forms import CommentForm, TextForm
from tournament.visibility import visible_comments


def _comment(visit: Visit, number: int, comment_id: int) -> Comment:
    return get_object_or_404(visible_comments(visit.role, visit.event(number)), pk=comment_id)


def _to_its_place(comment: Comment) -> HttpResponse:
    return redirect(comment.event.get_absolute_url() + comment.place)


@login_required
@require_POST
@tournament_page
def add(visit: Visit, number: int) -> HttpResponse:
    event = visit.event(number)
    form = CommentForm(visit, event, visit.posted)
    if form.is_valid():
        with form.showing_refusals():
            author, arrived = signed_in(visit.request), arrival_of(visit.request)
            written = posting.comment(event, author, **form.cleaned_data, arrived=arrived)
            return _to_its_place(written)
    return visit.render("comments/new.html", 400, event=event, form=form)


@tournament_page
def show(visit: Visit, number: int, comment_id: int) -> HttpResponse:
    """The whole of a comment. Its author can change it here."""
    comment = _comment(visit, number, comment_id)
    with locked(visit.request, comment):
        form = TextForm(comment, visit.posted)
        if form.is_valid():
            with form.showing_refusals():
                posting.edit(comment, visit.reader, form.cleaned_data["text"])
                if (choice := form.cleaned_data.get("is_published")) is not None:
                    posting.set_published(comment, visit.reader, is_published=choice)
                messages.success(visit.request, gettext("Your comment is saved."))
                return _to_its_place(comment)
    status = 400 if form.errors else 200
    event = comment.event
    is_early_reason = comment.kind == Kind.REASON and not event.is_unsealed
    promise = publishing.promise(event) if is_early_reason else ""
    return visit.render(
        "comments/one.html", status, event=event, comment=comment, form=form, promise=promise
    )


@require_POST
@tournament_page
def delete(visit: Visit, number: int, comment_id: int) -> HttpResponse:
    comment = _comment(visit, number, comment_id)
    posting.delete(comment, visit.reader)
    messages.success(visit.request, gettext("Your comment is deleted."))
    return redirect(f"{comment.event.get_absolute_url()}?comment={comment_id}#discussion")


@require_POST
@organiser_page
def hide(visit: Visit, number: int, comment_id: int) -> HttpResponse:
    comment = _comment(visit, number, comment_id)
    posting.set_hidden(comment, hidden="hide" in visit.posted)
    return _to_its_place(comment)
