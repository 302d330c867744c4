"""For the parts that other subjects' pages include."""

from django import template

from tournament.entries.offers import pending_for
from tournament.entries.ways import questions_for, way_in

register = template.Library()
register.simple_tag(way_in)
register.simple_tag(questions_for)
register.simple_tag(pending_for)
