"""A page's form as a browser holds it, to be sent later."""

from html.parser import HTMLParser


class _Forms(HTMLParser):
    """The fields that each form would send untouched, by name."""

    def __init__(self, page):
        super().__init__()
        self.forms, self._fields, self._text, self._select = [], {}, None, None
        self.feed(page.content.decode().partition("<main")[2])

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name, kind = attrs.get("name"), attrs.get("type")
        if tag == "form":
            self._fields = {}
            self.forms += [self._fields] * (attrs.get("method") == "post")
        elif tag == "textarea":
            self._text = self._fields[name] = [""]
        elif tag == "select":
            self._select = self._fields[name] = []
        elif tag == "option" and self._select is not None:
            if "selected" in attrs or not self._select:
                self._select[:] = [attrs["value"]]
        elif tag == "input" and name and kind != "file":
            is_ticked = kind in ("checkbox", "radio")
            if "checked" in attrs or not is_ticked:
                self._fields.setdefault(name, []).append(attrs.get("value", "on" * is_ticked))

    def handle_data(self, data):
        if self._text:
            self._text[0] += data.removeprefix("\n").replace("\r\n", "\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        if tag in ("textarea", "select"):
            self._text = self._select = None


class BrowserForm:
    """The first form of the page, or the first that has the field `having`."""

    def __init__(self, client, url, having="csrfmiddlewaretoken"):
        self.client, self.url, self._having = client, url, having
        self._show(client.get(url))

    def send(self, **typed):
        """False unticks a box. If the answer shows the form again, the next sending is of that."""
        fields = {name: it for name, it in (self.fields | typed).items() if it is not False}
        # Without its token, a second sending is not taken for a double click.
        del fields["csrfmiddlewaretoken"]
        self._show(self.client.post(self.url, fields))
        return self.page

    def _show(self, page):
        self.page = page
        for fields in _Forms(page).forms:
            if self._having in fields:
                self.fields = fields
                return
