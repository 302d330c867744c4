from django import template

from tournament.outbox.posting import mail_problem

register = template.Library()
register.simple_tag(mail_problem)
