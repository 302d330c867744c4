"""Django's sessions in the database. The class keeps its name, which salts what it signs."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db import connection
from django.utils import timezone

# Every signed-in page runs this, and the ORM takes longer to write it than to run it.
_LIVE = "SELECT session_data FROM django_session WHERE session_key = %s AND expire_date > %s"


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        with connection.cursor() as cursor:
            cursor.execute(_LIVE, [self.session_key, now])
            if row := cursor.fetchone():
                return Session(session_key=self.session_key or "", session_data=row[0])
        self._session_key = None  # so that a key of the client's choosing is never adopted
        return None
