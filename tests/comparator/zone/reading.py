from lxml import html


def tree(response):
    return html.fromstring(response.content.decode())


def text(response):
    """What the page's main part says, on one line."""
    return " ".join(" ".join(tree(response).find(".//main").itertext()).split())
