"""For the parts that other subjects' pages include."""

from django import template

from tournament.entries.invites import not_yet_in
from tournament.entries.joining import join_state, questions_for
from tournament.entries.pending import pending_for

register = template.Library()
register.simple_tag(join_state)
register.simple_tag(questions_for)
register.simple_tag(pending_for)
register.simple_tag(not_yet_in)
