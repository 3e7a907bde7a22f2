"""Lets Sphinx follow links to GitHub's HTML anchors, and leaves no link that leads nowhere."""

import posixpath
import re
from functools import cache
from urllib.parse import unquote, urlsplit

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms import SphinxTransform

ANCHOR = re.compile(r'<a (?:id|name)="([^"]+)">')


class Anchors(SphinxTransform):
    """Make each `<a id="name"></a>` a target, as MyST's own `(name)=` would be."""

    default_priority = 200  # before docutils moves the targets onto what follows them

    def apply(self) -> None:
        for opening in list(self.document.findall(nodes.raw)):
            if not (found := ANCHOR.fullmatch(opening.astext())):
                continue
            paragraph, closing = opening.parent, opening.next_node(descend=False, siblings=True)
            if closing is None or closing.astext() != "</a>":
                continue
            paragraph.remove(opening)
            paragraph.remove(closing)
            if found[1] not in self.document.ids:  # or else a heading has that name already
                target = nodes.target(ids=[found[1]], names=[f"{self.env.docname}#{found[1]}"])
                self.document.note_explicit_target(target)
                paragraph.parent.insert(paragraph.parent.index(paragraph), target)
            if not paragraph.children:
                paragraph.parent.remove(paragraph)


@cache
def anchors(env: BuildEnvironment, page: str) -> set[str]:
    return {"", *env.get_doctree(page).ids} if page in env.found_docs else set()


def drop_dead_ends(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Keep only the text of such links and images. A run at other settings lacks some pages."""
    for link in list(doctree.findall(nodes.reference)):
        url = urlsplit(link.get("refuri") or f"#{link.get('refid', '')}")
        path = posixpath.join(posixpath.dirname(page), unquote(url.path).removesuffix(".html"))
        target = posixpath.normpath(path) if url.path else page
        is_local = not (url.scheme or url.netloc or "reftarget" in link)
        if is_local and unquote(url.fragment) not in anchors(app.env, target):
            link.replace_self(nodes.inline("", "", *link.children))
    for image in list(doctree.findall(nodes.image)):
        if image["uri"] not in app.env.images and not image["uri"].startswith("data:"):
            image.replace_self(nodes.inline(text=image.get("alt", "")))


def setup(app: Sphinx) -> None:
    app.add_transform(Anchors)
    app.connect("doctree-resolved", drop_dead_ends)
