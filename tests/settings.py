"""The real settings, cut off from the developer's own site and made quick."""

import atexit
import os
import shutil
import tempfile

for name in [*os.environ]:
    if name.startswith("TRUECAST_") or name in ("DATABASE_URL", "REDIS_URL"):
        del os.environ[name]
os.environ["TRUECAST_DATA_DIR"] = tempfile.mkdtemp(prefix="truecast-tests-")
os.environ["DATABASE_URL"] = os.getenv("TEST_DATABASE_URL", "")
atexit.register(shutil.rmtree, os.environ["TRUECAST_DATA_DIR"], ignore_errors=True)

from tournament.settings import *  # noqa: E402, F403
from tournament.settings import DATA_DIR, DATABASES, ENV  # noqa: E402

if not ENV.database_url:  # a file, so that threads get connections of their own
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
CELERY_TASK_EAGER_PROPAGATES = True
WHITENOISE_AUTOREFRESH = True  # each test client would otherwise scan the static files
API_RATE = 10**6
DRAND_RELAY = "http://127.0.0.1:9"
