"""Personal invites. Each is for one person on the roster, and works once."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from django.conf import settings
from django.db.models import Q
from django.utils import translation
from django.utils.translation import gettext

from forecasting import limits
from forecasting.batches import batched
from forecasting.errors import InvalidInput
from forecasting.files.people import Person
from forecasting.files.text import listed, plural
from tournament.entries.fields import Answers, fields_for, set_fields, tidy_answers
from tournament.entries.joining import closed_to_all
from tournament.entries.matching import tie
from tournament.entries.models import VALUE_CHARACTERS, Entry, Invite, Invites
from tournament.entries.roster import recognise
from tournament.experts.addresses import clean_address
from tournament.experts.models import Expert, new_code
from tournament.ledger.writing import writing
from tournament.machinery.storage import BATCH_ROWS, save_fields
from tournament.machinery.texts import check_text
from tournament.outbox.models import Mail
from tournament.outbox.plain import plain_line
from tournament.outbox.posting import post, write_letter
from tournament.tournaments.models import Tournament


class Added(NamedTuple):
    new: int
    known: int
    removed: int

    def in_words(self) -> str:
        others = {"Already in or invited": self.known, "Removed, so not invited": self.removed}
        counts = "".join(f" {words}: {count:,}." for words, count in others.items() if count)
        return f"Made {plural(self.new, 'new invite')}.{counts}"


def clean_person(person: Person) -> Person:
    name = plain_line(person.name)
    check_text(name, "name", VALUE_CHARACTERS)
    if not (name or person.address):
        raise InvalidInput("Each person on a roster needs a name or an address.")
    return Person(name, person.address and clean_address(person.address, "emails"), person.fields)


def people_at(addresses: Iterable[str], fields: Mapping[str, Answers]) -> list[Person]:
    given: dict[str, Answers] = {clean_address(it, "emails"): {} for it in addresses}
    given |= {clean_address(it, "emails"): each for it, each in fields.items()}
    return [Person("", address, dict(each)) for address, each in given.items()]


def invite(
    tournament: Tournament, addresses: Iterable[str], fields: Mapping[str, Answers] | None = None
) -> int:
    """Returns how many invites are new."""
    return add_to_roster(tournament, people_at(addresses, fields or {})).new


def add_to_roster(tournament: Tournament, people: Sequence[Person]) -> Added:
    """Those who are in, invited or removed get their name and fields, and no invite."""
    people = [*map(clean_person, people)]
    for address, count in Counter(it.address for it in people if it.address).most_common(1):
        if count > 1:
            raise InvalidInput(f"{address} is on the roster twice.", "emails")
    with writing(tournament, action="Made invites") as ledger:
        defined = fields_for(tournament, (label for it in people for label in it.fields))
        people = [replace(it, fields=tidy_answers(defined, it.fields)) for it in people]
        tournament.invites.filter(entry=None, used_at__isnull=False).delete()
        stored, holders = list(tournament.invites.select_related("entry")), _holders(tournament)
        rows = [it or Invite(tournament=tournament) for it in recognise(stored, people, holders)]
        new = [row for row in rows if row.pk is None]
        limits.check_size(len(stored) + len(new), 0)
        corrected = _take_back_misaddressed(rows, people)
        addressed = [
            row for row, it in zip(rows, people, strict=True) if it.address and not row.email
        ]
        for row, person in zip(rows, people, strict=True):
            row.name, row.email = person.name or row.name, row.email or person.address
            row.answers |= person.fields
        save_fields([row for row in rows if row.pk], "name", "email", "answers", "code")
        Invite.objects.bulk_create(new, BATCH_ROWS)
        tied = zip((row.entry for row in rows), people, strict=True)
        set_fields(ledger, {it: said.fields for it, said in tied if it and not it.was_removed})
        tie(ledger, _entries_of(tournament, [row for row in addressed if not row.entry], holders))
        _check_may_join(tournament, [row for row in new + corrected if not row.entry])
        _mail(tournament, [row for row in addressed if not row.used_at])
    invited = sum(not row.used_at for row in new + corrected)
    removed = sum(row.entry.was_removed for row in rows if row.entry)
    return Added(invited, len(rows) - invited - removed, removed)


def _take_back_misaddressed(rows: Sequence[Invite], people: Sequence[Person]) -> list[Invite]:
    """Their links went to someone else, so they get new ones."""
    wrong = [
        row
        for row, person in zip(rows, people, strict=True)
        if row.email and person.address not in ("", row.email) and not row.entry_id
    ]
    for row in wrong:
        Mail.objects.filter(invite=row).delete()
        row.email, row.code = "", new_code()
    return wrong


def _check_may_join(tournament: Tournament, rows: Sequence[Invite]) -> None:
    if rows and (closed := closed_to_all(tournament)):
        names = listed([row.name or row.email for row in rows])
        raise InvalidInput(f"{closed.refusal} So {names} cannot be invited.", "emails")


def _entries_of(
    tournament: Tournament, rows: Sequence[Invite], holders: Mapping[str, Entry]
) -> list[tuple[Invite, Entry]]:
    taken = set(tournament.invites.values_list("entry", flat=True))
    pairs = []
    for row in rows:
        if (entry := holders.get(row.email)) and entry.pk not in taken:
            taken.add(entry.pk)
            pairs.append((row, entry))
    return pairs


def _holders(tournament: Tournament) -> dict[str, Entry]:
    """By each address that they have had. Of several, a member's entry, or else the latest."""
    admitted = tournament.entries.admitted().select_related("expert", "removed_expert")
    entries = {entry.pk: entry for entry in admitted.order_by("number")}
    ranked = sorted(entries.values(), key=lambda it: bool(it.expert_id))
    return {it.address: entries[it.merged_into_id or it.pk] for it in ranked if it.address}


def invite_again(tournament: Tournament, number: int) -> Invite:
    """For someone who was removed. Their row on the roster gets a new link."""
    with writing(tournament, action=f"Invited the holder of entry {number} again"):
        entry = tournament.entries.get(number=number)
        if not entry.was_removed or entry.merged_into_id:
            raise InvalidInput("This entry was not removed.")
        row = tournament.invites.filter(entry=entry).first() or Invite(tournament=tournament)
        row.email = entry.address or row.email
        if row.email and (
            tournament.invites.filter(email=row.email).exclude(pk=row.pk).exists()
            or tournament.entries.filter(expert__email=row.email).exists()
        ):
            raise InvalidInput("They are already back in, or invited.")
        if not (row.email or row.name):
            raise InvalidInput("This entry has no address to invite.")
        _check_may_join(tournament, [row])
        row.entry = row.used_at = row.used_by = None
        row.code, row.is_proven = new_code(), False
        row.save()
        _mail(tournament, [row])
    return row


def link_table(tournament: Tournament, site_url: str) -> list[list[str]]:
    """The links that still work, to pass on. A class list may hold its teachers too."""
    unused = usable(tournament).exclude(email__in=tournament.organisers.values("email"))
    labels = list(tournament.entrant_fields.values_list("label", flat=True))
    rows = [
        [it.name, it.email, f"{site_url}{it.get_absolute_url()}"]
        + [it.answers.get(label, "") for label in labels]
        for it in unused.order_by("pk")
    ]
    return [["name", "email", "link", *labels], *rows]


def _mail(tournament: Tournament, invites: Sequence[Invite]) -> None:
    """Someone with no account is written to in the language of the first organiser."""
    organiser = tournament.organisers.order_by("pk").first()
    usual = organiser.language if organiser else settings.LANGUAGE_CODE
    is_open = not closed_to_all(tournament)
    addressed = [it for it in invites if it.email and (is_open or it.entry_id)]
    for some in batched(addressed, BATCH_ROWS):
        accounts = Expert.objects.filter(email__in=[it.email for it in some])
        languages = dict(accounts.values_list("email", "language"))
        for language in {languages.get(it.email, usual) for it in some}:
            with translation.override(language):
                _post(tournament, [it for it in some if languages.get(it.email, usual) == language])


def _post(tournament: Tournament, invites: Sequence[Invite]) -> None:
    subject = gettext("You are invited to %(title)s") % {"title": tournament.title}
    opening = write_letter(subject, "invite", tournament=tournament)
    whose = gettext("This link is for %(address)s, and works once:")

    def personal(it: Invite) -> Mail:
        link = f"{whose % {'address': it.email}}\n{settings.SITE_URL}{it.get_absolute_url()}"
        return opening._replace(body=f"{opening.body}{link}\n").to(it.email, invite=it)

    post(map(personal, invites))


def usable(tournament: Tournament) -> Invites:
    """Once nobody can join, a link still works for an imported entry to claim."""
    unused = tournament.invites.unused()
    return unused.exclude(entry=None) if closed_to_all(tournament) else unused


def not_yet_in(tournament: Tournament) -> str:
    """In words, those whom the start of bandit mode leaves off its line-up. Empty for nobody."""
    if not tournament.is_bandit:
        return ""
    invited = tournament.invites.unused().filter(entry=None).order_by("pk")
    invited = invited.exclude(email__in=tournament.organisers.values("email"))
    asking = tournament.join_requests.waiting().order_by("pk")
    groups = {
        "Invited, and not joined": [
            name or address for name, address in invited.values_list("name", "email")
        ],
        "Waiting for approval": list(asking.values_list("expert__name", flat=True)),
    }
    return " ".join(f"{words}: {listed(names)}." for words, names in groups.items() if names)


def unsent(tournament: Tournament) -> Invites:
    addressed = usable(tournament).exclude(email="")
    return addressed.filter(Q(mail=None) | Q(mail__state=Mail.State.FAILED))


def resend(tournament: Tournament, invite_id: int | None = None) -> int:
    """One invite, or all that failed or were never mailed. Returns how many are in the outbox."""
    with writing(tournament, action="Sent invites again"):
        chosen = unsent(tournament) if invite_id is None else _one(tournament, invite_id)
        _check_may_join(tournament, list(chosen.filter(entry=None)))
        if not settings.SENDS_MAIL:
            return 0
        invites = list(chosen.exclude(email=""))
        Mail.objects.filter(invite__in=chosen).delete()
        _mail(tournament, invites)
    return len(invites)


def revoke(tournament: Tournament, invite_id: int) -> Invite:
    """Its mail goes with it, if that has not left."""
    with writing(tournament, after_final=True, action="Revoked an invite"):
        row = _one(tournament, invite_id).get()
        row.delete()
    return row


def _one(tournament: Tournament, invite_id: int) -> Invites:
    if not (found := tournament.invites.unused().filter(pk=invite_id)).exists():
        raise InvalidInput("That invite was already used or revoked.")
    return found
