from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from unittest import mock

from django.utils import timezone


@contextmanager
def simulated_past(start: datetime) -> Iterator[Callable[[datetime], None]]:
    """Stops Django's clock, and yields a function that sets it. The site must not be serving."""
    with mock.patch.object(timezone, "datetime", wraps=datetime) as clock:

        def move_to(moment: datetime) -> None:
            clock.now.return_value = moment

        move_to(start)
        yield move_to
