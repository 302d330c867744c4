from tests.tournament.notices.conftest import mailing  # noqa: F401
