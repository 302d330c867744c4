import argparse

from django.conf import settings

from forecasting.errors import InvalidInput
from tournament.commands.site import migrate
from tournament.experts.accounts import password_reset_path, remove_second_factor
from tournament.experts.models import Expert


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("email")
    parser.add_argument("--remove-second-factor", action="store_true")


def run(options: argparse.Namespace) -> None:
    migrate()
    expert = Expert.objects.filter(email=options.email.lower()).first()
    if expert is None:
        raise InvalidInput(f"No account has the address {options.email}.")
    if options.remove_second_factor:
        remove_second_factor(expert)
    print(settings.SITE_URL + password_reset_path(expert))
