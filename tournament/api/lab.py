import msgspec
from django.urls import path

from forecasting.lab.advice import Advice
from tournament.api.endpoint import Endpoint, Input, Number, operation
from tournament.lab.advice import advice_for


class Size(Input):
    experts: Number
    events: Number


class AdviceShown(msgspec.Struct):
    advice: Advice | None
    """Null while a large size is being worked out: ask again in a second."""


class RuleAdvice(Endpoint):
    @operation()
    def get(self, query: Size) -> AdviceShown:
        """Each rule's edge and odds for a tournament of this size. A large one needs a token."""
        return AdviceShown(advice_for(self.request, query.experts, query.events))


site_routes = [
    path("v1/advice/", RuleAdvice.as_view()),
]
