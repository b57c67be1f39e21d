"""What WeasyPrint is known to draw as a browser does. Whatever is not listed is left to the browser.

These are plain tables, since importing WeasyPrint takes half as long as converting a page. A test holds them
to its validator.
"""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())
