"""The errors that users see. Pages, the API and commands each turn them into their own form."""


class TruecastError(Exception):
    """Its message is written for the person who made the request."""


class InvalidInput(TruecastError, ValueError):
    """A value or a request that the rules do not allow."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class NotAllowed(TruecastError):
    """This person may not do this."""


class NotOpen(InvalidInput):
    """The event takes no forecasts now."""


class VerificationFailed(TruecastError):
    """A receipt or a ledger claims something that does not hold."""


class BeaconUnavailable(TruecastError):
    """The relay gave no validly signed round. The draw has to wait."""
