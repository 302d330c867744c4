"""What each web process of `truecast serve` loads."""

import gc
import os
import sys

from tournament.environment import SERVER
from tournament.serving.memory import (
    return_freed_memory,
    set_up_django,
)
from tournament.serving.processes import end_with_parent

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tournament.settings")
end_with_parent()
return_freed_memory()
# The event loop notes when a request arrived, so it must not wait long for the interpreter.
sys.setswitchinterval(0.001)
gc.disable()  # loading makes many objects, and no garbage worth looking for
set_up_django()

from tournament.serving.application import Application  # noqa: E402

application = Application(os.getenv(SERVER, ""))
application.reporter.start()
gc.freeze()
gc.enable()
