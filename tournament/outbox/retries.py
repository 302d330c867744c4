from datetime import timedelta

_FIRST, _LONGEST = timedelta(seconds=15), timedelta(hours=1)


def pause_after(failures: int) -> timedelta:
    """It doubles with each failure in a row."""
    return min(_FIRST * 2 ** min(failures - 1, 10), _LONGEST)
