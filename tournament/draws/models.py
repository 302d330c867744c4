from django.db import models
from django.db.models import Q

from forecasting.receipts.beacon import BeaconRound
from forecasting.receipts.receipt import Outcome
from forecasting.receipts.records import FINAL
from tournament.events.models import Entry, Event, Tournament
from tournament.leases import Leased
from tournament.storage import unpack


class Draw(models.Model):
    """Created when its inputs are announced. Read it through `reading.public_draws`."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="draws")
    event = models.OneToOneField(Event, models.CASCADE, null=True, related_name="draw")
    number = models.PositiveIntegerField()
    """The event's number, or `FINAL`."""
    inputs_hash = models.CharField(max_length=64)
    lottery_count = models.PositiveIntegerField()
    pool_size = models.PositiveIntegerField()
    beacon_round = models.BigIntegerField(null=True)
    beacon_signature = models.CharField(max_length=96, blank=True)
    waiting_reason = models.TextField(blank=True)
    is_held = models.BooleanField(default=False)
    is_public = models.BooleanField(default=False)
    """A bandit's draw is held at the opening, but stays secret until the close."""
    is_mailed = models.BooleanField(default=False)
    selected = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="selections")
    explored = models.BooleanField(null=True)
    fee = models.BigIntegerField(default=0)
    ranking = models.BinaryField(default=b"")
    tally = models.BinaryField(default=b"")
    awards = models.BinaryField(default=b"")
    """These two follow the order of the ranking."""
    story = models.JSONField(default=dict)
    weighted_crowd = models.BinaryField(default=b"")
    odds = models.BinaryField(null=True)
    """Each pool member's chance, in order of entry number. A slow task adds it."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "number"], name="one_draw_each")
        ]
        indexes = [
            models.Index(fields=["tournament"], condition=Q(is_public=False), name="secret_draws"),
            models.Index(
                fields=["tournament"], condition=Q(is_mailed=False), name="unmailed_draws"
            ),
        ]

    @property
    def is_final(self) -> bool:
        return self.number == FINAL

    @property
    def label(self) -> str:
        return "final" if self.is_final else str(self.number)

    @property
    def secret(self) -> bytes:
        return bytes((self.event or self.tournament).secret)

    @property
    def beacon(self) -> BeaconRound | None:
        if self.beacon_round and self.beacon_signature:
            return BeaconRound(self.beacon_round, self.beacon_signature)
        return None

    @property
    def awaits_beacon(self) -> bool:
        return self.beacon_round is not None and not self.beacon_signature

    @property
    def outcome(self) -> Outcome:
        return Outcome(unpack(self.ranking).tolist(), self.explored, unpack(self.awards).tolist())

    def get_absolute_url(self) -> str:
        return f"{self.tournament.get_absolute_url()}draws/{self.label}/"


class SplitPart(Leased):
    """Some batches of a split prize's draws, for one task."""

    draw = models.ForeignKey(Draw, models.CASCADE, related_name="parts")
    start = models.PositiveIntegerField()
    stop = models.PositiveIntegerField()
    wins = models.BinaryField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["draw", "start"], name="one_part_each")]


class DrawLease(Leased):
    """For a tournament's long draws: those of imported history, and the final one."""

    tournament = models.OneToOneField(Tournament, models.CASCADE, related_name="draw_lease")


class Outlook(Leased):
    """The figures that need a simulation. No request waits for them."""

    tournament = models.OneToOneField(Tournament, models.CASCADE, related_name="outlook")
    results_version = models.IntegerField(default=-1)
    entry_count = models.IntegerField(default=-1)
    chances = models.BinaryField(default=b"")
    errors = models.BinaryField(default=b"")
    rank_ranges = models.BinaryField(default=b"")
    rank_history = models.BinaryField(default=b"")
    """These four are by entry number."""
    edge = models.FloatField(null=True)
    scored_events = models.PositiveIntegerField(default=0)
    regret = models.JSONField(null=True)
    losses_hash = models.CharField(max_length=64, blank=True)
    """Changes only when a comparison of the rules would."""
