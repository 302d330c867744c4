"""What a valid file proves, and what still rests on somebody's word."""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from forecasting.errors import InvalidInput
from forecasting.receipts import beacon, v1, v2
from forecasting.receipts.beacon import due_in_words
from forecasting.receipts.chronicle import Chronicle, DrawState
from forecasting.receipts.eligibility import ELIGIBILITY, WORDS
from forecasting.receipts.interventions import Intervention, Kind
from forecasting.receipts.receipt import CONTEST, Setup
from forecasting.receipts.records import FINAL
from forecasting.trials import NEVER
from forecasting.units import moment_of

LATE = timedelta(minutes=10)
"""A busy site may hold a count back for five minutes, for forecasts that arrived in time."""


@dataclass(frozen=True)
class Counted:
    event: int
    at: datetime
    forecast: list[int]
    """As its `close` record lists it."""


@dataclass(frozen=True)
class Entry:
    number: int
    name: str
    is_excluded: bool
    is_in_final: bool | None
    """None until the tournament is finalised."""
    why_not: str | None
    """Until then, only whether it is excluded or waits."""
    forecasts: list[Counted]


@dataclass(frozen=True)
class Verified:
    kind: str
    name: str
    version: int
    draws: int
    beacon: bool
    fingerprint: str
    """A receipt's inputs hash or an export's head, to compare with the published one."""
    commitment: str | None = None
    beacon_round: int | None = None
    pinned_records: int = 0
    """How many records the head that was given covers."""
    imported_draws: int = 0
    imported_forecasts: int = 0
    """One for each entry and event whose forecasts came from a file."""
    pending_draws: int = 0
    late_records: int = 0
    exclusions: int = 0
    annulments: int = 0
    voids: int = 0
    corrections: int = 0
    passed_prizes: int = 0
    interventions: list[Intervention] = field(default_factory=list)
    """Of these four kinds and every other, one by one."""
    eligibility_rule: int | None = None
    """For who is in the final draw, once the tournament is finalised."""
    entry: Entry | None = None
    proved: list[str] = field(default_factory=list)
    not_proved: list[str] = field(default_factory=list)

    @property
    def counts(self) -> Counter[Kind]:
        return Counter(each.kind for each in self.interventions)


def of_receipt(receipt: v1.Receipt | v2.Receipt, setup: Setup) -> Verified:
    is_contest = setup.inputs.draw == CONTEST
    proved = ["The ranking and the prizes follow from the losses and the random numbers in it."]
    not_proved = [
        "That the pool and the losses are the contest's own."
        if is_contest
        else "That the pool and the losses are right. The tournament's export shows that."
    ]
    if setup.draws_nothing:
        proved = ["The ranking and the prizes follow from the losses in it. Nothing was drawn."]
    elif receipt.beacon:
        number = receipt.beacon.round
        proved.append(f"The signature is drand's for round {number}.")
        seen = ["this inputs hash", *["this round"] * (setup.version == 1)]
        seen += ["this commitment"] * (not is_contest)
        not_proved.append(
            f"That the round was announced beforehand. Unless you saw {' and '.join(seen)} before "
            f"{due_in_words(number)}, whoever held the draw could have chosen the result."
        )
    else:
        not_proved.append(
            "That the draw was held only once. No beacon was used, so whoever made the secret "
            "could have chosen the result."
        )
    return Verified(
        "receipt",
        setup.inputs.draw,
        setup.version,
        draws=1,
        beacon=setup.inputs.uses_beacon,
        fingerprint=receipt.inputs_hash,
        commitment=receipt.commitment,
        beacon_round=receipt.beacon.round if receipt.beacon else None,
        proved=proved,
        not_proved=not_proved,
    )


def of_export(chronicle: Chronicle, end: v1.End, pinned: int, entry: int | None) -> Verified:
    events = chronicle.events
    drawn = {number: draw for number, draw in chronicle.draws.items() if draw.drawn}
    due = sum(each.closes_at <= chronicle.at for each in events.values())
    interventions = chronicle.interventions()
    counts = Counter(each.kind for each in interventions)
    found = Verified(
        "export",
        chronicle.founding.slug,
        chronicle.version,
        draws=len(drawn),
        beacon=any(draw.announced.beacon_round for draw in drawn.values()),
        fingerprint=end.head,
        pinned_records=pinned,
        imported_draws=sum(events[number].published.imported for number in drawn.keys() - {FINAL}),
        imported_forecasts=sum(
            len(each.forecasters if each.published.imported else each.imported_entries)
            for each in events.values()
        ),
        pending_draws=due + bool(chronicle.final) - len(drawn),
        late_records=_late_records(chronicle),
        exclusions=counts["exclusion"],
        annulments=counts["annulment"],
        voids=counts["void"],
        corrections=counts["correction"],
        passed_prizes=counts["pass"],
        interventions=interventions,
        eligibility_rule=chronicle.eligibility_rule,
        entry=None if entry is None else _entry_of(chronicle, end, entry),
        proved=["Every loss, pool, draw and prize follows from the records, which form one chain."],
        not_proved=[
            "That the forecasts, the outcomes and the times are the real ones.",
            "That the names belong to their entries: they are outside the chain.",
        ],
    )
    if pinned:
        found.proved.append(f"Records 1 to {pinned:,} are as they were when you kept your head.")
    if pinned < end.records:
        found.not_proved.append(
            f"That records {pinned + 1:,} to {end.records:,} were never rewritten. "
            "Only a head that you kept shows that."
        )
    if chronicle.terms and chronicle.terms.blind_share:
        found.not_proved.append("That nobody saw a price or a forecast during a blind part.")
    if chronicle.eligibility_rule == 2:
        _judge_eligibility(found, chronicle)
    _judge_rounds(found, chronicle, [draw for number, draw in drawn.items() if number != FINAL])
    if FINAL in drawn:
        _judge_final(found, chronicle, drawn[FINAL])
        return replace(found, beacon_round=drawn[FINAL].announced.beacon_round)
    return found


def _entry_of(chronicle: Chronicle, end: v1.End, number: int) -> Entry:
    if not 1 <= number <= len(end.names):
        raise InvalidInput(f"The tournament has no entry {number}.")
    forecasts = []
    for event, state in sorted(chronicle.events.items()):
        if state.counted_at:
            own = (counted := state.counted).where(counted.entries == number)
            rows = zip(own.times.tolist(), state.question.listed(own.values), strict=True)
            forecasts += [Counted(event, moment_of(at), row) for at, row in rows]
    why_not = _why_not(chronicle, number)
    return Entry(
        number,
        end.names[number - 1],
        is_excluded=number in chronicle.exclusions,
        is_in_final=why_not is None if chronicle.final else None,
        why_not=why_not,
        forecasts=forecasts,
    )


def _why_not(chronicle: Chronicle, entry: int) -> str | None:
    if chronicle.final:
        eligibility = chronicle.eligibility(chronicle.history())
        return eligibility.in_words(entry) if eligibility.why_not(entry) else None
    if entry in chronicle.exclusions:
        return WORDS["excluded"]
    return WORDS["waiting"] if chronicle.admissions.get(entry) == NEVER else None


def _late_records(chronicle: Chronicle) -> int:
    """`close` records that came late or are overdue, and beacon rounds that a late record chose."""
    live = [event for event in chronicle.events.values() if not event.published.imported]
    delays = [(event.counted_at or chronicle.at) - event.closes_at for event in live]
    moments = {
        event.published.event: event.published.opens_at
        if chronicle.terms and chronicle.terms.is_bandit
        else event.closes_at
        for event in live
    }
    moments |= {FINAL: chronicle.final.at} if chronicle.final else {}
    delays += [
        draw.record.at - moments[number]
        for number, draw in chronicle.draws.items()
        if draw.record.version == 1 and draw.announced.beacon_round and number in moments
    ]
    return sum(delay > LATE for delay in delays)


def _judge_eligibility(found: Verified, chronicle: Chronicle) -> None:
    """A server could leave the newest rule out of the `final` record, to change who is paid."""
    history = chronicle.history()
    used, newest = (chronicle.eligibility(history, rule).is_eligible for rule in (2, ELIGIBILITY))
    if differing := int((used != newest).sum()):
        found.not_proved.append(
            f"That the final had to use eligibility rule 2, as Truecast 0.2.0 does. Rule "
            f"{ELIGIBILITY} would decide otherwise for {differing:,} of the entries."
        )


def _judge_rounds(found: Verified, chronicle: Chronicle, rounds: list[DrawState]) -> None:
    if found.imported_draws:
        found.not_proved.append(
            f"That {found.imported_draws:,} draws of imported history were fair: their secrets "
            "were made after the outcomes."
        )
    live = [
        (draw, event)
        for draw in rounds
        if not (event := chronicle.events[draw.announced.event]).published.imported
    ]
    if not (live and chronicle.terms):
        return
    if not chronicle.terms.beacon:
        found.not_proved.append(
            "That the rounds were fair. No beacon was used, so whoever runs the server knew each "
            "secret, and could foresee each draw."
        )
        return
    timed = sum(draw.record.version == 1 for draw, _ in live)
    foreseen = sum(
        beacon.due_at(number) <= event.counted_at
        for draw, event in live
        if (number := draw.announced.beacon_round) and event.counted_at
        if draw.record.version > 1 and not chronicle.terms.is_bandit
    )
    found.not_proved.append(
        "That each round's pool was fixed before its beacon round was public. That rests on the "
        "server's clock, unless you kept a head in between."
    )
    if timed:
        found.not_proved.append(
            f"That the beacon rounds of {timed:,} rounds were not chosen: in version 1 they follow "
            "from when the server announced the draw."
        )
    if foreseen:
        found.not_proved.append(
            f"That {foreseen:,} rounds were fair: their forecasts were recorded after their beacon "
            "round was public."
        )


def _judge_final(found: Verified, chronicle: Chronicle, final: DrawState) -> None:
    terms, number = chronicle.terms, final.announced.beacon_round
    assert terms
    assert chronicle.final
    if terms.prizes and not terms.final_is_drawn:
        found.proved.append("The final prizes follow from the losses: no share was drawn.")
    elif number is None:
        found.not_proved.append(
            "That the final draw was fair. No beacon was used, so whoever runs the server knew its "
            "secret, and could try out exclusions and annulments before making them."
        )
    else:
        # Until a ledger has version 2, the server can still choose the round by waiting.
        is_old = final.record.version == 1
        fixed = final.record.seq if is_old else max(chronicle.final.seq, chronicle.upgraded_seq)
        if fixed <= found.pinned_records < final.drawn_seq:
            found.proved.append(
                f"Your head fixes the final draw's inputs and its beacon round. If you kept it "
                f"before {due_in_words(number)}, the result was not chosen."
            )
        else:
            found.not_proved.append(
                f"That the final draw's inputs and beacon round were fixed in time. Only the hash "
                f"of record {fixed:,} or a later one, kept before {due_in_words(number)}, "
                "shows that."
            )
