"""Reads pages as a browser would, without running them."""

from collections import Counter
from html.parser import HTMLParser
from urllib.parse import parse_qs, urlsplit

# Markup in a name shows as an element or an attribute called `hostile`.
HOSTILE = ["<script hostile>", '"><img hostile>', "' hostile='&amp;\\N #?"]


class Html(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.elements, self.words = [], []
        self.feed(markup)
        self.text = " ".join(" ".join(self.words).split())

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        assert "hostile" not in attributes, (tag, attributes)
        self.elements.append((tag, attributes))

    def handle_data(self, data):
        self.words.append(data)

    def values(self, attribute):
        return [found[attribute] for _, found in self.elements if attribute in found]


def read(client, address, status=200):
    """A page or a part. A part may answer 409, where it does not apply."""
    response = client.get(address)
    if address.startswith("/parts/"):
        assert response.status_code in (status, 409), (address, response.text)
        return Html(response.json().get("html", ""))
    assert response.status_code == status, (address, Html(response.text).text)
    assert response.headers["content-type"].startswith("text/html")
    return Html(response.text)


def crawl(client, root, each=6):
    """The pages and parts under an address, and of each sort only so many."""
    found, seen, waiting = {}, Counter(), [root]
    while waiting:
        address = waiting.pop(0)
        parts = urlsplit(address)
        sort = "".join(c for c in parts.path if not c.isdigit()), *parse_qs(parts.query)
        if address not in found and seen[sort] < each:
            seen[sort] += 1
            page = found[address] = read(client, address)
            links = page.values("href") + page.values("data-part")
            waiting += [link for link in links if link.removeprefix("/parts").startswith(root)]
    return found
