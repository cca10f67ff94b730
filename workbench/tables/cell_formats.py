"""What calamine does not tell of a workbook: percentages, uncalculated formulas, and how far a
sheet reaches before it is laid out in memory.
"""

import io
import posixpath
import re
import zipfile
from collections import Counter
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.parsers import expat

from xlsxwriter.utility import xl_cell_to_rowcol

Place = tuple[int, int]  # row and column, from 0
_BUILT_IN_PERCENT = {"9", "10"}
_FORMULA = re.compile(rb"f[ >/](?<=[<:]f.)")  # the tag <f>, by a pattern that is quick to seek
_ROWS_OF_ODS = 1_048_576


@dataclass
class Formats:
    """The facts about one sheet."""

    percent: list[Place] = field(default_factory=list)
    uncalculated: list[Place] = field(default_factory=list)
    reach: Place = (0, 0)  # the last filled row and column, or less if that is surely near
    numbers_by_row: Counter[int] = field(default_factory=Counter)

    @property
    def span(self) -> int:
        return (self.reach[0] + 1) * (self.reach[1] + 1)

    def reaches(self, row: int, column: int) -> None:
        self.reach = (max(row, self.reach[0]), max(column, self.reach[1]))


def shows_percent(code: str) -> bool:
    """Whether a number format multiplies by 100. A sign in quotation marks does not."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].|\[[^\]]*\]', "", code)


def xls_formats(data: bytes) -> dict[str, Formats]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    codes = [book.format_map.get(style.format_key) for style in book.xf_list]
    percent = {at for at, code in enumerate(codes) if code and shows_percent(code.format_str or "")}
    found = {}
    for sheet in book.sheets():
        formats = found[sheet.name] = Formats()
        for row in range(sheet.nrows):
            for column, kind in enumerate(sheet.row_types(row)):
                if kind not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                    formats.reaches(row, column)
                if kind == xlrd.XL_CELL_NUMBER:
                    formats.numbers_by_row[row] += 1
                    if sheet.cell_xf_index(row, column) in percent:
                        formats.percent.append((row, column))
    return found


def xlsx_formats(data: bytes, most_cells: int) -> dict[str, Formats]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    main = next(name for name in archive.namelist() if name.endswith("workbook.xml"))
    folder, file = posixpath.split(main)
    book = ElementTree.fromstring(archive.read(main))
    links = ElementTree.fromstring(archive.read(posixpath.join(folder, "_rels", f"{file}.rels")))
    paths = {
        link.get("Id"): posixpath.normpath(posixpath.join(folder, link.get("Target", "")))
        for link in links
    }
    styles = [name for name in archive.namelist() if name.endswith("/styles.xml")]
    percent = _percent_styles(archive.read(styles[0])) if styles else set()
    recalculates = any(
        each.get("fullCalcOnLoad") in ("1", "true") for each in book.findall("{*}calcPr")
    )
    found = {}
    for sheet in book.findall("{*}sheets/{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        path = paths.get(link, "").lstrip("/")
        xml = archive.read(path) if path in archive.namelist() else b""
        if xml and (percent or _FORMULA.search(xml) or _may_reach_far(xml, most_cells)):
            found[sheet.get("name", "")] = _XlsxSheet(percent).scan(xml, recalculates)
    return found


def _percent_styles(xml: bytes) -> set[str]:
    styles = ElementTree.fromstring(xml)
    codes = dict.fromkeys(_BUILT_IN_PERCENT, "0%")
    for each in styles.findall("{*}numFmts/{*}numFmt"):
        codes[each.get("numFmtId", "")] = each.get("formatCode", "")
    return {
        str(at)
        for at, style in enumerate(styles.findall("{*}cellXfs/{*}xf"))
        if shows_percent(codes.get(style.get("numFmtId", ""), ""))
    }


def _may_reach_far(xml: bytes, most_cells: int) -> bool:
    """A quick bound from the cells' addresses, in which empty cells count too."""
    if not re.search(rb"r=[\"'][A-Z]{1,3}\d", xml):
        return True
    letters = {b"Z", *re.findall(rb"r=[\"']([A-Z]{2,3})\d", xml)}
    columns = max(xl_cell_to_rowcol(each.decode() + "1")[1] for each in letters) + 1
    most_rows = most_cells // columns
    long_numbers = re.findall(rb"r=[\"'][A-Z]*(\d{%d,})" % len(str(most_rows)), xml)
    return any(int(each) > most_rows for each in long_numbers)


class _XlsxSheet:
    """One pass over a worksheet's XML."""

    def __init__(self, percent_styles: set[str]) -> None:
        self.percent_styles = percent_styles
        self.found = Formats()
        self.row = self.column = -1
        self.cell: dict[str, str] = {}
        self.is_formula = False
        self.text: list[str] = []
        self.value = ""
        self.zero_formulas: list[Place] = []
        self.any_calculated = False

    def scan(self, xml: bytes, recalculates: bool) -> Formats:
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self.start, self.end
        parser.CharacterDataHandler = self.text.append
        parser.Parse(xml, True)
        if recalculates and not self.any_calculated:  # some programs save 0 for every formula
            self.found.uncalculated += self.zero_formulas
        return self.found

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        self.text.clear()
        if tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 2)) - 1, -1
        elif tag == "c":
            self.cell, self.is_formula, self.value = attributes, False, ""
            self.column += 1
            if "r" in attributes:
                self.row, self.column = xl_cell_to_rowcol(attributes["r"])
        elif tag == "f":
            self.is_formula = True

    def end(self, tag: str) -> None:
        tag = tag.rpartition(":")[2]
        if tag in ("v", "t"):
            self.value += "".join(self.text)
        if tag != "c" or not (self.value or self.is_formula):
            return
        place, is_number = (self.row, self.column), self.cell.get("t", "n") == "n"
        self.found.reaches(*place)
        if is_number and self.value:
            self.found.numbers_by_row[self.row] += 1
            if self.cell.get("s", "0") in self.percent_styles:
                self.found.percent.append(place)
        if not self.is_formula:
            return
        if is_number and not self.value:
            self.found.uncalculated.append(place)
        elif self.value == "0":
            self.zero_formulas.append(place)
        else:
            self.any_calculated = True


def ods_formats(data: bytes, most_cells: int) -> tuple[dict[str, Formats], bytes]:
    """Also gives the workbook with its far-reaching sheets emptied, as calamine loads them all."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    xml = archive.read("content.xml")
    scan = _OdsSheets(most_cells)
    scan.parser.Parse(xml, True)
    far = [name for name, formats in scan.found.items() if formats.span > most_cells]
    if not far:
        return scan.found, data
    for name in reversed(far):
        start, end = scan.insides[name]
        xml = xml[:start] + xml[end:]
    with zipfile.ZipFile(emptied := io.BytesIO(), "w") as copy:
        for member in archive.namelist():
            copy.writestr(member, xml if member == "content.xml" else archive.read(member))
    return scan.found, emptied.getvalue()


class _OdsSheets:
    """One pass over an OpenDocument workbook's XML, in which rows and cells may stand for many."""

    def __init__(self, most_cells: int) -> None:
        self.most_cells = most_cells
        self.found: dict[str, Formats] = {}
        self.insides: dict[str, list[int]] = {}  # where each sheet's content starts and ends
        self.name = ""
        self.rows = range(0)
        self.column = 0
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler, self.parser.EndElementHandler = self.start, self.end

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self.name:
            self.insides.setdefault(self.name, [self.parser.CurrentByteIndex])
        if tag == "table:table":
            self.name, self.rows = attributes.get("table:name", ""), range(0)
            self.found[self.name] = Formats()
        elif tag == "table:table-row":
            repeats = min(int(attributes.get("table:number-rows-repeated", 1)), _ROWS_OF_ODS)
            self.rows, self.column = range(self.rows.stop, self.rows.stop + repeats), 0
        elif self.name and tag in ("table:table-cell", "table:covered-table-cell"):
            repeats = int(attributes.get("table:number-columns-repeated", 1))
            self.take_cell(range(self.column, self.column + repeats), attributes)
            self.column += repeats

    def end(self, tag: str) -> None:
        if tag == "table:table":
            self.insides.get(self.name, []).append(self.parser.CurrentByteIndex)
            self.name = ""

    def take_cell(self, columns: range, attributes: dict[str, str]) -> None:
        formats, kind = self.found[self.name], attributes.get("office:value-type")
        if kind is None:
            return
        formats.reaches(self.rows.stop - 1, columns.stop - 1)
        if kind in ("float", "percentage", "currency"):
            formats.numbers_by_row[self.rows.start] += len(columns)
        if kind == "percentage" and formats.span <= self.most_cells:
            formats.percent += [(row, column) for row in self.rows for column in columns]
