"""Text to numbers, decided for a whole column at a time."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from string import ascii_letters
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.messages.notes import Note
from workbench.tables.cells import GAPS, UNCALCULATED, Cells, Numbers, blanked, flags
from workbench.tables.quantities import DateOrder

MARK_NAMES = {".": "point", ",": "comma"}
GAP_REPAIR = Note("Read marks for a missing value as gaps in {}.", "cells")
_COMMA_REPAIR = Note("Read the comma as the decimal mark in {}.", "cells")
RECALCULATE = "Open the workbook in a spreadsheet program, recalculate it and save it."
_ASK_FOR_THE_MARK = ("Say whether the decimal mark is a point or a comma.", ("input.decimal",))
_OTHER = {".": ",", ",": "."}
_LOOKALIKES = {
    "-": "−–‑",
    " ": "\u00a0\u202f\u2009\u2007",
    "'": "’",
    "": "\u200b\u200e\u200f\ufeff",
}
_SYMBOLS = "$€£¥₹₽₩₺₪₫₴₦฿¢￥"
_CODES = "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|RUB|kr|zł|Kč"
_UNIT = rf"(?:[{_SYMBOLS}%‰]|(?:US|R|C|A|AU|CA|NZ|HK)\$|{_CODES})"
_ACCOUNTING_ZERO = rf"^({_UNIT}) *-$|^- *({_UNIT})$".replace("%‰", "")
_AROUND_DIGITS = _SYMBOLS + ascii_letters + "łč%‰()+- "
# What '£629' or '629 €' becomes when a Windows file is decoded as Polish, Russian or Thai.
_MISREAD_SIGN = r"^-?[^\x00-\x7f] ?-?\d[\d.,' ]*$|^-?\d[\d.,' ]*[^\x00-\x7f]$"


def _form(mark: str) -> str:
    """The pattern of a number that is written with this decimal mark."""
    groups = "|".join(rf"(?:[{each}]\d{{3}})+" for each in (_OTHER[mark], " ", "'"))
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if mark == "." else ""
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{groups}){lakhs})"
    digits = rf"(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?"
    amount = rf"(?:{_UNIT} *{digits}|{digits}(?: *{_UNIT})?)"
    brackets = rf"\( *{amount} *\)|{_UNIT} *\( *{digits} *\)|\({digits}\) *{_UNIT}"
    return rf"^(?:(?:[+-] ?)?{amount}|{_UNIT} *[+-]{digits}|{brackets})$"


_FORMS = {mark: _form(mark) for mark in MARK_NAMES}
_EITHER_FORM = "|".join(_FORMS.values())


def _has_form(text: pa.Array, form: str) -> np.ndarray:
    if len(text) > 1000:
        return flags(pc.match_substring_regex(text, form))
    # Arrow compiles the pattern at every call, which tells in a wide table.
    match = re.compile(form, re.ASCII).match
    return np.array(
        [each is not None and match(each) is not None for each in text.to_pylist()], bool
    )


@dataclass(frozen=True)
class Convention:
    """What is known from outside a column: its decimal mark, strongest first, and its dates."""

    given: str | None = None  # by the user
    seen: str | None = None  # in the file's other columns
    usual: str | None = None  # in files with this separator
    dates: DateOrder | None = None  # as the user gave it


class Fault(NamedTuple):
    """A cell that cannot be read."""

    row: int
    why: str  # follows the cell in a sentence
    remedy: str = ""
    settings: tuple[str, ...] = ()


@dataclass
class Reading:
    values: np.ndarray  # NaN for gaps and for cells that are no numbers
    marks: set[str] = field(default_factory=set)  # the decimal marks that the cells prove
    repairs: list[Note] = field(default_factory=list)  # each with {} for the columns' names
    guessed: bool = False  # some cell reads in two ways, and the column itself does not tell which
    fault: Fault | None = None
    mark: str | None = None  # the decimal mark by which the cells were read, if it mattered


def looks_numeric(cells: Cells) -> np.ndarray:
    """Which cells are numbers under either decimal mark."""
    if cells.stored.all():
        return cells.stored
    uncalculated = flags(pc.equal(cells.text, UNCALCULATED))
    written = _has_form(_plain_signs(blanked(cells.text, cells.stored)), _EITHER_FORM)
    return np.asarray(written | cells.stored | uncalculated)


def has_misread_signs(cells: Cells) -> bool:
    """Whether most cells are a number beside one and the same strange character."""
    sample = cells.sample()
    signed = sample.like(_MISREAD_SIGN) & ~looks_numeric(sample)
    signs = {re.sub(r"[\x00-\x7f]", "", each) for each in sample.without(~signed).spellings()}
    return len(signs) == 1 and bool(2 * signed.sum() >= (sample.filled & ~sample.among(GAPS)).sum())


def unit_of(cells: Cells) -> str | None:
    """The currency or percent sign of the first cell that has one."""
    marked = cells.like(_UNIT)
    found = re.search(_UNIT, cells[int(marked.argmax())]) if marked.any() else None
    return found[0] if found else None


def mostly_numbers(cells: Cells) -> bool:
    if isinstance(cells, Numbers):
        return True
    sample = cells.sample()
    return bool(2 * looks_numeric(sample).sum() >= (sample.filled & ~sample.among(GAPS)).sum())


def read_plain(cells: Cells, convention: Convention) -> Reading | None:
    """The quick way, for a column of bare numbers that can mean nothing else."""
    first, text, mark = cells.take(slice(200)), cells.text, "."
    if not cells.stored.any() and _holds(first.text, ","):
        if _holds(text, "."):
            return None
        mark = ","
    with suppress(pa.ArrowInvalid):
        _cast(first.text, mark)  # a cast that fails is slow, so try a few cells first
        values = _cast(text, mark)
        if np.isnan(values).sum() > text.null_count:
            return None
        if cells.stored.any():
            return Reading(values) if (cells.stored == cells.filled).all() else None
        proof = rf"[{mark}](\d\d?|\d{{4,}})$|^-?(0|\d{{4,}})[{mark}]\d"
        if convention.given in (None, mark) and first.like(proof).any():
            return Reading(values, {mark}, [_COMMA_REPAIR] if mark == "," else [], mark=mark)
        if not _holds(text, mark):
            return Reading(values)
    return None


def _holds(text: pa.Array, sign: str) -> bool:
    return bool(pc.any(pc.match_substring(text, sign)).as_py())


def _cast(text: pa.Array, mark: str) -> np.ndarray:
    return np.asarray(
        (text if mark == "." else pc.replace_substring(text, mark, ".")).cast(pa.float64())
    )


def read_numbers(cells: Cells, convention: Convention) -> Reading:
    gaps = cells.among(GAPS)
    cells = cells.without(gaps)
    reading = read_plain(cells, convention) or _read_written(cells, convention)
    if gaps.any():
        reading.repairs.append(GAP_REPAIR)
    return reading


def _read_written(cells: Cells, convention: Convention) -> Reading:
    text = _plain_signs(blanked(cells.text, cells.stored))
    point, comma = (_values(text, mark) for mark in MARK_NAMES)
    ways = {".": point, ",": comma}
    proofs = {mark: ~np.isnan(ways[mark]) & np.isnan(ways[_OTHER[mark]]) for mark in ways}
    twofold = (point < comma) | (point > comma)
    ordinal = flags(pc.ends_with(text, "."))  # '1.' is more often first place than a decimal point
    marks = {mark for mark in ways if (proofs[mark] & ~ordinal).any()}
    own = next(iter(marks)) if len(marks) == 1 else None
    mark = convention.given or own or convention.seen or convention.usual or "."

    values = ways[mark]
    if not convention.given:
        values = np.where(np.isnan(values), ways[_OTHER[mark]], values)
    if cells.stored.any():
        stored = pc.utf8_rtrim(blanked(cells.text, ~cells.stored), "%")
        values = np.where(cells.stored, np.asarray(stored.cast("float64")), values)
    reading = Reading(values, marks, guessed=bool(twofold.any()) and not (convention.given or own))
    if own or twofold.any():
        reading.mark = mark
    text = pc.coalesce(text, cells.text)
    readable = Cells(blanked(text, np.isnan(values)), cells.stored)
    reading.repairs = _repairs(readable, mark, mixed=len(marks) > 1)

    if (bad := cells.filled & np.isnan(values)).any():
        row = int(bad.argmax())
        reading.fault = _no_number(cells, row, mark, proofs[_OTHER[mark]][row])
    elif reading.guessed and (marks or not _settled(readable, values, twofold, convention)):
        row = int(twofold.argmax())
        why = f"could be {point[row]:.10g} or {comma[row]:.10g}, which rank differently"
        reading.fault = Fault(row, why, *_ASK_FOR_THE_MARK)
    else:
        reading.fault = _mixed_units(readable, values)
    if reading.guessed and not convention.seen and (mark, convention.usual) != (".", "."):
        guess = (
            f"Took the {MARK_NAMES[mark]} as the decimal mark in {{}}, where the file does not show"
            " it. If that is wrong, set the decimal mark."
        )
        reading.repairs.append(Note(guess, "cells", "warning", ["input.decimal"]))
    return reading


def _no_number(cells: Cells, row: int, mark: str, has_other_mark: bool) -> Fault:
    if cells[row] == UNCALCULATED:
        return Fault(row, "has no saved value", RECALCULATE)
    if has_other_mark:
        return Fault(row, f"is not a number with a decimal {MARK_NAMES[mark]}", *_ASK_FOR_THE_MARK)
    return Fault(row, "is not a number")


def _plain_signs(text: pa.Array) -> pa.Array:
    if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        for plain, others in _LOOKALIKES.items():
            text = pc.replace_substring_regex(text, f"[{others}]", plain)
    if _holds(text, "-"):
        text = pc.replace_substring_regex(text, _ACCOUNTING_ZERO, r"\10\2")
    return text


def _values(text: pa.Array, mark: str) -> np.ndarray:
    text = blanked(text, ~_has_form(text, _FORMS[mark]))
    digits = pc.utf8_trim(text, _AROUND_DIGITS)
    for separator in (_OTHER[mark], " ", "'"):
        digits = pc.replace_substring(digits, separator, "")
    sizes = _cast(digits, mark)
    return np.where(flags(pc.match_substring_regex(text, r"^\D*[-(]")), -sizes, sizes)


def _settled(cells: Cells, values: np.ndarray, twofold: np.ndarray, convention: Convention) -> bool:
    """Whether cells such as 1.200 may be read without asking, in a column that proves no mark."""
    others = np.abs(values[~twofold & ~np.isnan(values)])
    if not others.any():  # the readings differ only by a factor
        return True
    if cells.like(",")[twofold].all():
        by_currency = convention.usual is None and cells.like("[$£]").any()
        return bool(convention.seen or convention.usual == "." or by_currency)
    # As in 950 beside 1.200.
    like_thousands = others.max() >= 100 and others.max() > np.abs(values[twofold]).max()
    if convention.seen:
        return not (like_thousands and (convention.seen, convention.usual) == (".", ","))
    return convention.usual == "." and not like_thousands


def _mixed_units(cells: Cells, values: np.ndarray) -> Fault | None:
    marked = cells.like(_UNIT)
    if not marked.any():
        return None
    units = pc.utf8_trim(blanked(cells.text, ~marked), "0123456789.,'()+- e")
    unit = units[int(marked.argmax())].as_py()
    if (other := flags(pc.not_equal(units, unit))).any():
        return Fault(int(other.argmax()), f"is not in {unit}, as cells above it are")
    bare = ~marked & (np.abs(values) > 0)
    if unit == "%" and bare.any() and np.abs(values[bare]).max() <= 1:
        if marked.sum() < bare.sum():
            row = int(marked.argmax())
            why = f"stands among fractions, where it would be written {values[row] / 100:g}"
            return Fault(row, why)
        row = int(bare.argmax())
        return Fault(
            row,
            f"stands among percentages, and could mean {values[row]:g}% or {values[row] * 100:g}%",
        )
    return None


def _repairs(cells: Cells, mark: str, mixed: bool) -> list[Note]:
    typed = cells.without(cells.stored)
    grouping = "" if mixed else _OTHER[mark]
    signs = {
        "Removed thousands separators in {}.": typed.like(rf"\d[ '{grouping}]\d{{3}}"),
        "Read percentages without their sign (12% is 12) in {}.": cells.like("[%‰]"),
        "Removed currency signs in {}.": typed.like(f"[{_SYMBOLS}]|{_CODES}"),
        "Read numbers in brackets as negative in {}.": typed.like(r"\("),
    }
    repairs = [Note(text, "cells") for text, found in signs.items() if found.any()]
    if mixed:
        return [Note("Read both points and commas as decimal marks in {}.", "cells"), *repairs]
    if mark == "," and typed.like(",").any():
        return [_COMMA_REPAIR, *repairs]
    return repairs
