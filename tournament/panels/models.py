from typing import cast

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy

from forecasting.regression.methods import Loss, Method, MethodName, Model
from forecasting.units import Floats
from tournament.arrays import FloatsField
from tournament.experts.models import Expert, Reader, new_code
from tournament.machinery.leases import Leased


class PanelStatus(models.TextChoices):
    DRAFT = "draft", pgettext_lazy("state", "Draft")
    OPEN = "open", pgettext_lazy("state", "Open")
    CLOSED = "closed", pgettext_lazy("state", "Closed")
    FITTED = "fitted", pgettext_lazy("state", "Fitted")


class Panel(Leased):
    slug = models.SlugField(unique=True)
    title = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    description_html = models.TextField(blank=True)
    is_public = models.BooleanField(default=False)
    organiser = models.ForeignKey(Expert, models.SET_NULL, null=True, related_name="panels")
    join_code = models.CharField(max_length=32, default=new_code, unique=True)
    model_name = models.CharField(max_length=12)
    item_names = models.JSONField(default=list)
    feature_names = models.JSONField(default=list)
    feature_values = FloatsField()
    member_count = models.PositiveIntegerField(default=0)
    """The highest member number given out."""
    hand_size = models.PositiveIntegerField(default=0)
    """How many items each expert was dealt at random, which a latecomer gets too."""

    method_name = models.CharField(max_length=20, blank=True)
    loss = models.CharField(max_length=10, blank=True)
    guarantee = models.TextField(blank=True)
    closes_at = models.DateTimeField(null=True)
    """These four are set at the opening, which freezes the items and who labels them."""

    is_fitted = models.BooleanField(default=False)
    coefficients = models.JSONField(default=dict)
    failure = models.TextField(blank=True)
    """In English, like the guarantee. A page translates both."""

    class Meta:
        indexes = [
            models.Index(fields=["closes_at"], condition=Q(is_fitted=False), name="unfitted_panels")
        ]

    @property
    def model(self) -> Model:
        return cast(Model, self.model_name)

    @property
    def method(self) -> Method:
        return Method(cast(MethodName, self.method_name), cast(Loss, self.loss))

    @property
    def features(self) -> Floats:
        return self.feature_values.reshape(len(self.item_names), len(self.feature_names))

    @property
    def status(self) -> PanelStatus:
        if self.closes_at is None:
            return PanelStatus.DRAFT
        if self.is_fitted:
            return PanelStatus.FITTED
        return PanelStatus.OPEN if timezone.now() < self.closes_at else PanelStatus.CLOSED

    def is_organised_by(self, reader: Reader) -> bool:
        """The site's admins stand in for an organiser who has left."""
        if not isinstance(reader, Expert):
            return False
        return reader.pk == self.organiser_id if self.organiser_id else reader.is_admin

    def member_for(self, reader: Reader) -> "Member | None":
        return self.members.filter(expert=reader).first() if isinstance(reader, Expert) else None

    def get_absolute_url(self) -> str:
        return f"/p/{self.slug}/"


class Member(models.Model):
    panel = models.ForeignKey(Panel, models.CASCADE, related_name="members")
    number = models.PositiveIntegerField()
    expert = models.ForeignKey(Expert, models.SET_NULL, null=True, related_name="memberships")
    items = models.JSONField(default=list)
    """Item numbers, which start at 1."""
    labels = models.JSONField(default=list)
    """One for each item, or none at all. Read them through `visibility.visible_labels`."""
    risk = models.FloatField(null=True)
    payment = models.FloatField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["panel", "number"], name="member_number"),
            models.UniqueConstraint(fields=["panel", "expert"], name="one_membership_each"),
        ]

    @property
    def name(self) -> str:
        return self.expert.name if self.expert else gettext("Deleted account")
