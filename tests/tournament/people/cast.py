from allauth.account.models import EmailAddress

from tests.tournament.season import account

PEOPLE = "/t/cup/manage/people/"
PRIVATE = {"visibility": "private", "description": "The secret merger."}


def unconfirmed(name):
    EmailAddress.objects.filter(user=account(name)).update(verified=False)
    return account(name)
