"""Reads the pages of an HTML report back."""
import html
import re
from html.parser import HTMLParser
from urllib.parse import unquote


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.markup = path.read_text(encoding="utf-8")  # strictly
        self.tags, self.ids, self.links, self.text = set(), set(), [], ""
        self.feed(self.markup)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.add(tag)
        self.ids.add(attributes.get("id"))
        self.links += [attributes[key] for key in ("href", "src") if key in attributes]
        if "popovertarget" in attributes:
            self.links.append("#" + attributes["popovertarget"])

    def handle_data(self, data):
        self.text += data

    def totals(self):
        """{"Lines": (hit, found)} and so on."""
        cards = re.findall(r"<dt>([^<]*)<dd>(?:(?!<dt>).)*?<span>([\d,]+) of ([\d,]+)", self.markup)
        return {kind: tuple(int(n.replace(",", "")) for n in ratio) for kind, *ratio in cards}

    def lines(self):
        """{number: (class, count, text)} of a source's page."""
        rows = re.findall(r"<li id=L(\d+)(?: class=(\w))?(?: data-n=(\w+))?[^>]*>(.*)", self.markup)
        return {int(number): (kind, count, html.unescape(re.sub(
            r"<(em|ins|small|mark|button)\b.*?</\1>|<[^>]*>", "", text)))
                for number, kind, count, text in rows}


def read_report(directory):
    """The pages by their paths in the report. It fails on a dead link, or one that leads out."""
    pages = {path: Page(path) for path in directory.resolve().rglob("*.html") if path.is_file()}
    for path, page in pages.items():
        for link in page.links:
            name, _, anchor = link.partition("#")
            target = (path.parent / unquote(name)).resolve() if name else path
            assert target.is_file() and directory.resolve() in target.parents, (path, link)
            assert not anchor or anchor in pages[target].ids, (path, link)
    return {str(path.relative_to(directory.resolve())): page for path, page in pages.items()}
