"""`python -m tests.on_postgres [PYTEST ARGUMENTS]` runs tests on a PostgreSQL of its own."""

import os
import subprocess
import sys

from tests.support.services import Postgres

if __name__ == "__main__":
    with Postgres() as postgres:
        environment = os.environ | {"TEST_DATABASE_URL": postgres.new_database()}
        sys.exit(subprocess.call([sys.executable, "-m", "pytest", *sys.argv[1:]], env=environment))
