import gc
import os
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tournament.settings")
gc.disable()  # loading makes many objects, and no garbage worth looking for
application = get_wsgi_application()
gc.freeze()
gc.enable()

if settings.IS_EMBEDDED:  # with a broker, a web process never loads Celery
    import_module("tournament.timer").start()
