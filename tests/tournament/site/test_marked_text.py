"""No template that an expert or a visitor reads holds words outside Django's translation."""

import re
from fnmatch import fnmatch
from html import unescape
from pathlib import Path

import pytest

TEMPLATES = Path(__file__).parents[3] / "templates"
IN_ENGLISH = (Path(__file__).parent / "english_templates.txt").read_text().split()
NAMES = {"API", "CSV", "JSON", "UTC", "Truecast", "drand", "SHA", "ELF", "FPL", "PNG", "HTML"}
NOT_WORDS = [
    r"\{%\s*(blocktranslate|comment)\b.*?\{%\s*end\1\s*%\}",
    r"\{% block width %\}[\w ]*",
    r"\{%.*?%\}|\{\{.*?\}\}|\{#.*?#\}",
    r"<(script|style|code|pre|kbd)\b.*?</\1>",
]
SPOKEN_ATTRIBUTES = r'\s(?:title|alt|placeholder|aria-label|aria-valuetext|data-label)="([^"]*)"'


def unmarked(source):
    for pattern in NOT_WORDS:
        source = re.sub(pattern, " ", source, flags=re.S)
    text = " ".join([re.sub(r"<[^>]*>", " ", source), *re.findall(SPOKEN_ATTRIBUTES, source)])
    return [word for word in re.findall(r"[A-Za-z]{2,}", unescape(text)) if word not in NAMES]


def translated():
    names = (str(path.relative_to(TEMPLATES)) for path in TEMPLATES.rglob("*.*"))
    return sorted(name for name in names if not any(fnmatch(name, it) for it in IN_ENGLISH))


@pytest.mark.parametrize("name", translated())
def test_all_words_are_marked(name):
    source = (TEMPLATES / name).read_text()
    assert unmarked(source) == []
    assert not re.search(r"\|(pluralize|yesno:\"[A-Za-z]+ )", source)


def test_the_search_finds_words_in_text_and_in_attributes():
    source = '<a title="Back">{% translate "Go" %} home {{ name }}</a><code>truecast serve</code>'
    assert unmarked(source) == ["home", "Back"]
