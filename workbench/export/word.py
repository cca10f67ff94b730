"""A document as a Word file that can be edited: real headings, tables and captions, on A4."""

import io
from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm, Pt, RGBColor

from workbench.export.paper import Strip, caption_of, strips_of
from workbench.views.blocks import Chart, Grid, Text, View, for_xml
from workbench.views.document import Document
from workbench.views.pictures import CannotDraw, PictureSize, png_bytes

TEXT_WIDTH = Cm(17)
TALLEST_PICTURE, TALLEST_ON_THE_FIRST_PAGE = Cm(20), Cm(9)
PICTURE = PictureSize(dpi=160)
PICTURE_SCALE = 0.7  # brings a chart's lettering to the size of a table's
KEPT_TOGETHER = 12  # rows of a table that is not split across pages
INK, GREY, AMBER = "20242B", "596270", "8A5A00"
# name: size, bold, colour, points before, points after
_STYLES = {
    "Title": (20, True, INK, 0, 4),
    "Heading 1": (13, True, INK, 12, 3),
    "Heading 2": (12, True, INK, 16, 3),
    "Heading 3": (10, True, INK, 10, 3),
    "Body Text": (10, False, INK, 0, 5),
    "Finding": (11.5, False, INK, 0, 6),
    "Warning": (10, False, AMBER, 0, 5),
    "Caption": (8.5, False, GREY, 3, 6),
    "Formula": (8, False, INK, 0, 6),
    "Footer": (8, False, GREY, 0, 0),
}
_STYLE_OF_TEXT = {
    "plain": "Body Text",
    "aside": "Caption",
    "warning": "Warning",
    "formula": "Formula",
}
_TABLE_STYLE = f"""
<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="Results">
  <w:name w:val="Results"/><w:basedOn w:val="TableNormal"/>
  <w:pPr><w:spacing w:before="25" w:after="25" w:line="240" w:lineRule="auto"/></w:pPr>
  <w:rPr><w:sz w:val="17"/><w:szCs w:val="17"/></w:rPr>
  <w:tblPr>
    <w:tblBorders>
      <w:top w:val="single" w:sz="6" w:color="{INK}"/>
      <w:bottom w:val="single" w:sz="6" w:color="{INK}"/>
      <w:insideH w:val="single" w:sz="2" w:color="D5DAE1"/>
    </w:tblBorders>
    <w:tblCellMar><w:left w:w="90" w:type="dxa"/><w:right w:w="90" w:type="dxa"/></w:tblCellMar>
  </w:tblPr>
  <w:tblStylePr w:type="firstRow">
    <w:rPr><w:b/></w:rPr><w:tcPr><w:shd w:val="clear" w:fill="E8EEF4"/></w:tcPr>
  </w:tblStylePr>
</w:style>"""


def word_bytes(document: Document) -> bytes:
    file = _blank(document.title)
    file.add_heading(for_xml(document.title), 0)
    _add_paragraph(file, document.stamp, "Caption")
    _add_paragraph(file, document.description, "Body Text")
    tallest = TALLEST_ON_THE_FIRST_PAGE if document.annex else TALLEST_PICTURE
    for place, view in enumerate(document.front):
        style = "Body Text" if place else "Finding"
        _add_view(file, view, document.heading_of(view), 1, style, tallest)
    if document.annex:
        file.add_heading("Annex", 1).paragraph_format.page_break_before = True
    for view in document.annex:
        _add_view(file, view, view.title, 2, "Finding", TALLEST_PICTURE)
    buffer = io.BytesIO()
    file.save(buffer)
    return buffer.getvalue()


def _blank(title: str) -> Any:
    file: Any = docx.Document()
    about = file.core_properties
    about.title = for_xml(title)[:255]
    about.author = about.comments = about.last_modified_by = ""
    about.created = about.modified = datetime.now(UTC)
    page = file.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2)
    for element in file.styles.element.xpath("//w:rFonts"):
        element.getparent().remove(element)  # the template's theme fonts would override ours
    file.styles["Normal"].font.name = "Arial"
    for name, (size, bold, colour, before, after) in _STYLES.items():
        if name not in file.styles:
            file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = file.styles["Normal"]
        font, spacing = file.styles[name].font, file.styles[name].paragraph_format
        font.size, font.bold, font.color.rgb = Pt(size), bold, RGBColor.from_string(colour)
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.1
    file.styles["Formula"].font.name = "Courier New"
    file.styles["Finding"].paragraph_format.keep_with_next = True
    file.styles.element.append(parse_xml(_TABLE_STYLE))
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    number = f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
    footer._p.append(parse_xml(number))
    return file


def _add_view(file: Any, view: View, heading: str, level: int, style: str, tallest: int) -> None:
    if heading:
        file.add_heading(for_xml(heading), level)
    _add_paragraph(file, view.finding, "Body Text" if view.is_essay else style)
    last_title = None
    for block in view.blocks:
        if isinstance(block, Text):
            _add_paragraph(file, block.text, _STYLE_OF_TEXT.get(block.kind, "Heading 3"))
            continue
        if block.title != last_title:  # a chart's own numbers follow it under the same title
            file.add_heading(for_xml(block.title), 3)
        last_title = block.title
        if isinstance(block, Grid):
            _add_grid(file, block, caption_of(block, view))
        else:
            _add_chart(file, block, tallest)


def _add_paragraph(file: Any, text: str, style: str) -> None:
    if text:
        file.add_paragraph(for_xml(text), style)


def _add_chart(file: Any, chart: Chart, tallest: int) -> None:
    try:
        drawn = png_bytes(chart, titled=False, size=PICTURE)
    except CannotDraw as error:
        _add_paragraph(file, error.text, "Warning")
        return
    paragraph = file.add_paragraph(style="Body Text")
    paragraph.paragraph_format.keep_with_next = bool(chart.caption)
    picture = paragraph.add_run().add_picture(io.BytesIO(drawn))
    scale = min(PICTURE_SCALE, TEXT_WIDTH / picture.width, tallest / picture.height)
    picture.width, picture.height = int(picture.width * scale), int(picture.height * scale)
    picture._inline.docPr.set("descr", for_xml(chart.title))  # for screen readers
    _add_paragraph(file, chart.caption, "Caption")


def _add_grid(file: Any, grid: Grid, caption: str) -> None:
    for place, strip in enumerate(strips_of(grid)):
        if place:
            file.add_paragraph("Further columns:", "Caption").paragraph_format.keep_with_next = True
        _add_table(file, strip)
    file.add_paragraph(for_xml(caption), "Caption")  # even if empty: tables would merge


def _add_table(file: Any, strip: Strip) -> None:
    table = file.add_table(0, len(strip.headings), "Results")
    table.autofit = False
    for column, share in zip(table.columns, strip.widths, strict=True):
        column.width = int(TEXT_WIDTH * share)
    short = len(strip.rows) <= KEPT_TOGETHER
    for place, texts in enumerate([strip.headings, *strip.rows]):
        row = table.add_row()
        settings = row._tr.get_or_add_trPr()
        settings.append(parse_xml(f"<w:cantSplit {nsdecls('w')}/>"))
        if not place:
            settings.append(parse_xml(f"<w:tblHeader {nsdecls('w')}/>"))  # repeats on each page
        for cell, text, numeric in zip(row.cells, texts, strip.numeric, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph.add_run(for_xml(text))
            if numeric:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            if not place or (short and place < len(strip.rows)):
                paragraph.paragraph_format.keep_with_next = True
