"""Finding who is signed in, which every page does."""

from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db import connection
from django.utils import timezone

from tournament.experts.models import Expert
from tournament.queries import Prepared

_LIVE_SESSION = Prepared(
    lambda key, now: Session.objects.filter(session_key=key, expire_date__gt=now)
)
_ACTIVE_EXPERT = Prepared(lambda pk: Expert.objects.filter(pk=pk, is_active=True))


class Backend(AuthenticationBackend):  # type: ignore[misc]
    def get_user(self, user_id: int) -> Expert | None:
        return _ACTIVE_EXPERT.first(user_id)


class SessionStore(db.SessionStore):
    """It keeps the name of Django's class, which salts what it signs."""

    def load(self) -> dict[str, Any]:
        session = super().load()
        if BACKEND_SESSION_KEY in session:  # one that 0.1 stored names allauth's own backend
            session[BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
        return session

    def _get_session_from_db(self) -> Session | None:
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        if (session := _LIVE_SESSION.first(self.session_key, now)) is None:
            self._session_key = None  # so that a key of the client's choosing is never adopted
        return session
