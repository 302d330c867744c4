import math

from django.utils.functional import Promise

from forecasting.errors import TruecastError


class TryLater(TruecastError):
    """Nothing is wrong with the request, and it will work if it is sent again."""

    status = 503
    code = "busy"

    def __init__(self, message: str | Promise, seconds: float) -> None:
        super().__init__(message)
        self.seconds = math.ceil(seconds)
        self.headers = {"Retry-After": str(self.seconds)}


class TooOften(TryLater):
    status = 429
    code = "throttled"


class TooLarge(TruecastError):
    status = 413
    code = "too_large"
    headers: dict[str, str] = {}
