"""Entrant fields: what organisers keep about each entrant, such as a student number or a team."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from django.db.models import QuerySet
from django.utils.translation import gettext

from forecasting.batches import batched
from forecasting.errors import InvalidInput
from tournament.entries.models import (
    LABEL_CHARACTERS,
    VALUE_CHARACTERS,
    EntrantField,
    Entry,
    FieldValue,
)
from tournament.ledger.writing import Ledger, writing
from tournament.machinery.storage import BATCH_ROWS, insert_rows, save_fields
from tournament.machinery.texts import check_text
from tournament.outbox.plain import plain_line
from tournament.tournaments.models import Tournament

Answers: TypeAlias = Mapping[str, str]
"""Values by their fields' labels."""
MOST_FIELDS = 20
MOST_CHOICES = 200


def define_field(
    tournament: Tournament,
    label: str,
    *,
    is_public: bool = False,
    is_asked: bool = False,
    choices: Sequence[str] = (),
) -> EntrantField:
    """Adds the field, or changes the one that has this label."""
    if len(choices) > MOST_CHOICES:
        raise InvalidInput(f"A field has at most {MOST_CHOICES} choices.", "choices")
    with writing(tournament, after_final=True, action="Defined an entrant field"):
        field = fields_for(tournament, [label])[label]
        field.is_public, field.is_asked = is_public, is_asked
        field.choices = [*dict.fromkeys(filter(None, (_value(it, "choices") for it in choices)))]
        field.save()
    return field


def delete_field(field: EntrantField) -> None:
    tournament = field.tournament
    with writing(tournament, after_final=True, action="Deleted an entrant field"):
        for holders in (tournament.invites, tournament.join_requests):
            holding = [it for it in holders.exclude(answers={}) if field.label in it.answers]
            for holder in holding:
                del holder.answers[field.label]
            save_fields(holding, "answers")
        field.delete()


def fields_for(tournament: Tournament, labels: Iterable[str]) -> dict[str, EntrantField]:
    """A label that is new, in any case of its letters, makes a private field."""
    known = {it.label.casefold(): it for it in tournament.entrant_fields.all()}
    found = {}
    for typed in dict.fromkeys(labels):
        label = plain_line(typed)
        check_text(label, "label", LABEL_CHARACTERS, required=True)
        if label.casefold() not in known:
            if len(known) >= MOST_FIELDS:
                raise InvalidInput(f"A tournament has at most {MOST_FIELDS} entrant fields.")
            known[label.casefold()] = tournament.entrant_fields.create(label=label)
        found[typed] = known[label.casefold()]
    return found


def _value(text: str, field: str) -> str:
    if len(value := plain_line(text)) > VALUE_CHARACTERS:
        raise InvalidInput(
            f"“{value[:30]}…” has more than the {VALUE_CHARACTERS} characters that fit.", field
        )
    return value


def tidy_answers(fields: Mapping[str, EntrantField], answers: Answers) -> dict[str, str]:
    """Under the fields' own labels, and without blanks."""
    values = {fields[label].label: _value(text, label) for label, text in answers.items()}
    return {label: value for label, value in values.items() if value}


def set_fields(ledger: Ledger, answers: Mapping[Entry, Answers]) -> None:
    """A blank value deletes the stored one. Fields that are not named stay as they are."""
    if not any(answers.values()):
        return
    fields = fields_for(ledger.tournament, (label for each in answers.values() for label in each))
    for field in set(fields.values()):
        values = {
            entry.pk: _value(text, label)
            for entry, each in answers.items()
            for label, text in each.items()
            if fields[label] == field
        }
        for entries in batched(values, BATCH_ROWS):
            field.field_values.filter(entry__in=entries).delete()
        rows = [(field.pk, entry, value) for entry, value in values.items() if value]
        insert_rows(FieldValue, ("field_id", "entry_id", "value"), rows)


def edit_answers(entry: Entry, answers: Answers) -> None:
    """An organiser's correction."""
    action = f"Changed the fields of entry {entry.number}"
    with writing(entry.tournament, after_final=True, action=action) as ledger:
        entry.refresh_from_db()
        if entry.was_removed:
            raise InvalidInput("This entry was removed or merged, so it has no fields.")
        _check_known(ledger.tournament.entrant_fields.all(), answers)
        set_fields(ledger, {entry: answers})


def answers_of(
    entries: Sequence[Entry], fields: QuerySet[EntrantField] | None = None
) -> dict[int, dict[str, str]]:
    """By entry number."""
    found: dict[int, dict[str, str]] = {entry.number: {} for entry in entries}
    values = FieldValue.objects.filter(entry__in=entries).order_by("field")
    if fields is not None:
        values = values.filter(field__in=fields)
    for number, label, value in values.values_list("entry__number", "field__label", "value"):
        found[number][label] = value
    return found


def check_answers(asked: Sequence[EntrantField], answers: Answers) -> dict[str, str]:
    """What an entrant says must answer each question, and nothing else."""
    _check_known(asked, answers)
    given = {label.casefold(): text for label, text in answers.items()}
    checked = {it.label: _value(given.get(it.label.casefold(), ""), it.label) for it in asked}
    for field in asked:
        if not checked[field.label]:
            refusal = gettext("This tournament asks for “%(label)s”.")
            raise InvalidInput(refusal % {"label": field.label}, field.label)
        if field.choices and checked[field.label] not in field.choices:
            raise InvalidInput(
                f"“{field.label}” must be one of: {', '.join(field.choices)}.", field.label
            )
    return checked


def _check_known(fields: Iterable[EntrantField], answers: Answers) -> None:
    labels = {it.label.casefold() for it in fields}
    for label in answers:
        if label.casefold() not in labels:
            raise InvalidInput(f"There is no field “{label[:LABEL_CHARACTERS]}” to fill in.")
