from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from tournament.comments.models import Comment, Kind
from tournament.comments.posting import kinds_for
from tournament.comments.publishing import is_offered
from tournament.events.models import Event
from tournament.pages.access import Visit
from tournament.pages.change_forms import ChangeForm
from tournament.pages.forms import Form, text_area

_CHOICES = {
    Kind.DISCUSSION: gettext_lazy("Everyone, in the discussion"),
    Kind.QUESTION: gettext_lazy("The organisers only, as a question"),
    Kind.CLARIFICATION: gettext_lazy("Everyone, as a pinned clarification"),
}
_ONLY_CHOICE = {
    Kind.DISCUSSION: (
        gettext_lazy("Add a comment"),
        gettext_lazy("Everyone who can see this event can read it."),
    ),
    Kind.QUESTION: (
        gettext_lazy("Ask the organisers"),
        gettext_lazy("Only they can read it. They answer with a clarification that everyone sees."),
    ),
    Kind.CLARIFICATION: (
        gettext_lazy("Pin a clarification"),
        gettext_lazy("Everyone sees it beside the criteria."),
    ),
}


class TextForm(ChangeForm):
    text = text_area(6, label=gettext_lazy("Your comment"), required=True)
    is_published = forms.BooleanField(label=gettext_lazy("Publish this reason"), required=False)

    def __init__(self, comment: Comment, data: Any = None) -> None:
        super().__init__(data, initial={"text": comment.text, "is_published": comment.is_published})
        event = comment.event
        is_early_reason = comment.kind == Kind.REASON and not event.is_unsealed
        if not (is_early_reason and is_offered(event.tournament.terms)):
            del self.fields["is_published"]


class CommentForm(Form):
    text = text_area(3, label=gettext_lazy("Add a comment"), required=True)
    kind = forms.ChoiceField(
        label=gettext_lazy("Who is it for?"), widget=forms.RadioSelect, required=False
    )

    def __init__(self, visit: Visit, event: Event, data: Any = None) -> None:
        super().__init__(data)
        allowed = kinds_for(event, visit.entry, is_organiser=visit.is_organiser)
        self.kinds = [kind for kind in _CHOICES if kind in allowed]
        text, kind = self.fields["text"], self.fields["kind"]
        kind.choices = [(each, _CHOICES[each]) for each in self.kinds or _CHOICES]  # type: ignore[attr-defined]
        kind.initial = self.kinds[0] if self.kinds else Kind.DISCUSSION
        if len(self.kinds) == 1:
            text.label, text.help_text = _ONLY_CHOICE[kind.initial]
            if not self.is_bound:
                kind.widget = forms.HiddenInput()

    def clean_kind(self) -> Kind:
        return Kind(self.cleaned_data["kind"] or self.fields["kind"].initial)
