"""A document as one HTML file. It has no scripts and asks for nothing from outside."""

from pathlib import Path

from workbench.views.document import MOST_ROWS, Document
from workbench.views.html import blocks_html, template


def html_bytes(document: Document) -> bytes:
    page = template(Path(__file__).with_name("html.jinja")).render(
        document=document, blocks_html=lambda view: blocks_html(view, MOST_ROWS, document.focus)
    )
    return str(page).encode(errors="replace")
