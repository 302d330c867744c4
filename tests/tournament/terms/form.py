"""Sends a page's form back as a browser would, with some fields changed."""

import re

from tests.tournament.season import account, browser_of


def sent_back(page, **typed):
    fields = dict(re.findall(r'name="(shown|shown_terms)" value="(.*?)"', page.content.decode()))
    for form in filter(None, (page.context["profile"], page.context.get("terms_form"))):
        shown = {field.name: field.value() for field in form}
        fields |= {name: it for name, it in shown.items() if it is not None and it is not False}
    fields = {name: it for name, it in (fields | typed).items() if it is not False}
    return page.client.post(page.wsgi_request.get_full_path(), fields)


def opened(path):
    account("organiser", may_organise=True)
    return browser_of("organiser").get(path)
