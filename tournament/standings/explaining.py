"""Why each entry got the final prize that it did, or none."""

from math import floor, isnan

from django.utils.translation import gettext

from forecasting.language import numerals, whole
from forecasting.units import amount_of
from tournament.draws.eligibility import eligibility_of
from tournament.draws.models import Draw
from tournament.draws.prizes import passes_of
from tournament.standings.basis import Basis, own_shares


class Explanation:
    def __init__(self, final: Draw, basis: Basis | None) -> None:
        self._terms, self._basis = final.tournament.terms, basis
        self._eligibility = eligibility_of(final.tournament)
        self._passed = {each.entry for each in passes_of(final.tournament)}
        self._shares, self._pool_size = own_shares(final), final.pool_size

    def of(self, entry: int, prize: int) -> str:
        """`prize` is what it is owed now. Empty where its figure and the formula say it all."""
        if self._eligibility.why_not(entry):
            return gettext("Not eligible. %(reason)s") % {
                "reason": self._eligibility.in_words(entry)
            }
        if entry in self._passed:
            return gettext("Passed over, so the prize went to another entry.")
        own = self._shares.get(entry, prize)
        amount = numerals(f"{amount_of(prize - own):,}")
        passed_on = (
            gettext("With %(amount)s passed on.") % {"amount": amount} if prize > own else ""
        )
        return f"{self._own_share(entry, own)} {passed_on}".strip()

    def _own_share(self, entry: int, share: int) -> str:
        terms, basis = self._terms, self._basis
        if basis is None or isnan(figure := basis.figures[entry]):
            return ""
        if terms.least_prize:
            worth = floor(1000 * terms.lots * figure / basis.paid_total) / 1000
            lots = round(share * terms.lots / terms.prizes[0])
            return gettext(
                "The bankroll was worth %(worth)s lots, and the draw rounded that to %(lots)s."
            ) % {"worth": numerals(f"{worth:,.3f}" if worth else "<0.001"), "lots": whole(lots)}
        if share:
            return ""
        if basis.kind == "place":
            unpaid = gettext("Number %(number)s of %(entries)s in the final, past the prizes.")
            return unpaid % {"number": whole(figure), "entries": whole(self._pool_size)}
        if basis.kind == "wins" and not figure:
            return gettext("Won none of the draws.")
        if terms.paid_places and figure < basis.line:
            outside = gettext("Outside the paid places, whose line was a bankroll of %(points)s.")
            return outside % {"points": basis.shown_line}
        return gettext("The share came to less than 0.01.")
