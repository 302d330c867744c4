from tournament.comments.reasons import save_with_reasons
from tournament.forecasts.submitting import Sitting


def write_rationale(event, entry, text):
    sitting = Sitting(event.tournament, entry, [event.number], None)
    save_with_reasons(sitting, [], {event.number: text})
    sitting.raise_refusals()
