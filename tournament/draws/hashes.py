"""The hashes of lotteries, which one draw leaves for the next."""

from collections.abc import Iterator
from contextlib import contextmanager

from forecasting.history import History
from tournament.draws.models import LotteryHash
from tournament.storage import BATCH_ROWS
from tournament.tournaments.models import Tournament


@contextmanager
def stored_hashes(tournament: Tournament, history: History) -> Iterator[None]:
    """Gives the history those that are known, and afterwards stores those that it has added."""
    rows, lotteries = history.rows, history.lotteries
    keys = list(zip(lotteries.names.tolist(), lotteries.since.tolist(), strict=True))
    stored = tournament.lottery_hashes.values_list("lottery", "since", "digest")
    known = {(lottery, since): bytes(digest) for lottery, since, digest in stored}
    for index, key in enumerate(keys):
        if key in known:
            rows.hashes[index], rows.is_hashed[index] = known[key], True
    yield
    LotteryHash.objects.bulk_create(
        (
            LotteryHash(tournament=tournament, lottery=name, since=since, digest=digest.tobytes())
            for (name, since), digest, is_hashed in zip(
                keys, rows.hashes, rows.is_hashed, strict=True
            )
            if is_hashed and (name, since) not in known
        ),
        BATCH_ROWS,
        ignore_conflicts=True,
    )
