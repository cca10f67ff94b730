"""Small sheets for the tests, laid out from pieces."""

import csv
import io

import openpyxl


def as_csv(rows, delimiter=","):
    width = max(map(len, rows))
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(
        [*row, *[""] * (width - len(row))] for row in rows
    )
    return text.getvalue().encode()


def as_workbook(formats=None, **sheets):
    """`formats` gives the number format of some cells of the first sheet, by address."""
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    for address, code in (formats or {}).items():
        book.worksheets[0][address].number_format = code
    book.save(file)
    return file.getvalue()


def beside(left, right, gap=1, down=0):
    """The rows of `right` beside those of `left`, `gap` columns away and `down` rows lower."""
    width = max(map(len, left)) + gap
    right = [[]] * down + right
    height = max(len(left), len(right))
    left, right = ([*rows, *[[]] * (height - len(rows))] for rows in (left, right))
    return [[*a, *[""] * (width - len(a)), *b] for a, b in zip(left, right, strict=True)]
