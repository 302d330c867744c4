"""Fetching the drand rounds that draws wait for. There is no other source to fall back on."""

from django.conf import settings
from django.utils import timezone

from forecasting.errors import BeaconUnavailable
from forecasting.receipts import beacon
from tournament.draws.models import Draw


def fetch_due_rounds() -> None:
    waiting = Draw.objects.filter(is_public=False, beacon_round__isnull=False, beacon_signature="")
    for number in (
        waiting.values_list("beacon_round", flat=True).distinct().order_by("beacon_round")
    ):
        if number is None or beacon.due_at(number) > timezone.now():
            return
        draws = waiting.filter(beacon_round=number)
        try:
            draws.update(
                beacon_signature=beacon.fetch(settings.DRAND_RELAY, number).signature,
                waiting_reason="",
            )
        except BeaconUnavailable as error:
            draws.update(waiting_reason=str(error))
