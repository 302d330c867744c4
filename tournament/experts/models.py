import secrets
from typing import ClassVar, Self, TypeAlias

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy

from forecasting import limits


def new_code() -> str:
    """For links that act as passwords."""
    return secrets.token_urlsafe(18)


class Expert(AbstractBaseUser):
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=limits.NAME_CHARACTERS)
    is_active = models.BooleanField(default=True)
    is_bot = models.BooleanField(default=False)
    may_organise = models.BooleanField(default=False)
    is_admin = models.BooleanField(default=False)
    mail_reminders = models.BooleanField(default=True)
    mail_selections = models.BooleanField(default=True)
    mail_results = models.BooleanField(default=True)
    mail_new_events = models.BooleanField(default=True, db_default=True)
    mail_updates = models.BooleanField(default=True, db_default=True)
    language = models.CharField(max_length=15, default="en", db_default="en")
    """Of their mail. Until they choose one, it follows the browser that they used last."""
    has_chosen_language = models.BooleanField(default=False, db_default=False)
    inbox_read_at = models.DateTimeField(null=True)
    """No update from before this is unread."""
    calendar_code = models.CharField(max_length=32, default=new_code, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects: ClassVar["BaseUserManager[Self]"] = BaseUserManager()
    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        constraints = [models.UniqueConstraint(Lower("email"), name="one_account_per_address")]

    def __str__(self) -> str:
        return self.name

    @property
    def role(self) -> str:
        if self.is_admin or self.may_organise:
            return "Admin" if self.is_admin else "Organiser"
        return "Bot" if self.is_bot else "Expert"


Reader: TypeAlias = Expert | AnonymousUser


class Token(models.Model):
    class Scope(models.TextChoices):
        FORECAST = "forecast", gettext_lazy("Read and forecast")
        FULL = "full", gettext_lazy("All that I can do")

    expert = models.ForeignKey(Expert, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    scope = models.CharField(max_length=10, choices=Scope)
    created_at = models.DateTimeField(auto_now_add=True)
