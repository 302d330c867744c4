import time
from collections import Counter
from typing import ClassVar

from django.conf import settings
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle


class MinuteThrottle(BaseThrottle):
    """Counts in each web process's memory: a shared count would add a write to every read."""

    _minute: ClassVar[int] = 0
    _requests: ClassVar[Counter[object]] = Counter()

    def allow_request(self, request: Request, view: object) -> bool:
        minute = int(time.time() // 60)
        if minute != self._minute:
            MinuteThrottle._minute, MinuteThrottle._requests = minute, Counter()
        caller = request.user.pk or self.get_ident(request)
        self._requests[caller] += 1
        return bool(self._requests[caller] <= settings.API_RATE)

    def wait(self) -> float:
        return 60 - time.time() % 60
