"""Reading a report as a browser would."""

import base64
import pickle
from html.parser import HTMLParser
from pathlib import Path


class Page(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tags, self.pictures, self.text = set(), set(), ""

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        attributes = dict(attrs)
        assert attributes.get("href", "#").startswith("#")
        if "src" in attributes:
            self.pictures.add(base64.b64decode(attributes["src"].removeprefix("data:image/png;base64,"), validate=True))

    def handle_data(self, data):
        self.text += data.replace("\xa0", " ")


def read_page(path):
    """Its tags, pictures and text. It must refer to nothing outside itself."""
    page = Page()
    page.feed(Path(path).read_text(encoding="utf-8"))
    return page


def assert_pickles(results, report):
    """A run and its report, figures and all, can be sent to another process and give the same page there."""
    original = report(results)
    copies = [report(pickle.loads(pickle.dumps(results))), pickle.loads(pickle.dumps(original))]
    page = original.save("original").read_bytes()
    assert [copy.save("copy").read_bytes() == page for copy in copies] == [True, True]
