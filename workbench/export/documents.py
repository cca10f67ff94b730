"""A document in each of the formats that can hold one."""

from workbench.export.figures import Figures
from workbench.views.blocks import Block, Text, View
from workbench.views.document import Document


def document_bytes(document: Document, kind: str, figures: Figures | None = None) -> bytes:
    """`kind` is one of `formats.DOCUMENTS`. Each renderer is imported only when it is used."""
    if kind == "docx":
        from workbench.export.word import word_bytes

        return word_bytes(document)
    if kind == "tex":
        from workbench.export.latex import latex_bytes

        return latex_bytes(document, figures)
    if kind == "html":
        from workbench.export.html import html_bytes

        return html_bytes(document)
    from workbench.export.workbook import workbook_bytes

    return workbook_bytes(as_sheets(document))


def as_sheets(document: Document) -> list[View]:
    """A workbook has a sheet for each view, but only one for a stamped document's front."""
    if not document.stamp:
        return [*document.front, *document.annex]
    summary: list[Block] = [Text(document.stamp, "aside"), Text(document.description)]
    for view in document.front:
        summary += [Text(view.title, "heading"), Text(view.finding), *view.blocks]
    return [View("Summary", document.title, summary), *document.annex]
