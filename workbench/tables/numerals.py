"""Text to numbers, decided for a whole column at a time."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from string import ascii_letters

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.tables.cells import GAPS, Cells, Numbers, blanked, flags

MARK_NAMES = {".": "point", ",": "comma"}
GAP_REPAIR = "Read marks for a missing value as gaps in {}."
_COMMA_REPAIR = "Read the comma as the decimal mark in {}."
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


def _form(mark: str) -> str:
    """The pattern of a number that is written with this decimal mark."""
    groups = "|".join(rf"(?:[{each}]\d{{3}})+" for each in (_OTHER[mark], " ", "'"))
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if mark == "." else ""
    digits = rf"(?:(?:\d+|[1-9]\d{{0,2}}(?:{groups}){lakhs})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?"
    amount = rf"(?:{_UNIT} *{digits}|{digits}(?: *{_UNIT})?)"
    brackets = rf"\( *{amount} *\)|{_UNIT} *\( *{digits} *\)|\({digits}\) *{_UNIT}"
    return rf"^(?:(?:[+-] ?)?{amount}|{_UNIT} *[+-]{digits}|{brackets})$"


_FORMS = {mark: _form(mark) for mark in MARK_NAMES}
_EITHER_FORM = "|".join(_FORMS.values())


def _has_form(text: pa.Array, form: str) -> np.ndarray:
    if len(text) > 1000:
        return flags(pc.match_substring_regex(text, form))
    match = re.compile(
        form, re.ASCII
    ).match  # Arrow compiles at every call, which tells in a wide table
    return np.array(
        [each is not None and match(each) is not None for each in text.to_pylist()], bool
    )


@dataclass(frozen=True)
class Convention:
    """What is known of the decimal mark from outside a column, strongest first."""

    given: str | None = None  # by the user
    seen: str | None = None  # in the file's other columns
    usual: str | None = None  # in files with this separator


@dataclass
class Reading:
    values: np.ndarray  # NaN for gaps and for cells that are no numbers
    marks: set[str] = field(default_factory=set)  # the decimal marks that the cells prove
    repairs: list[str] = field(default_factory=list)  # each with {} for the columns' names
    guessed: bool = False  # some cell reads in two ways, and the column itself does not tell which
    fault: tuple[int, str] | None = None  # a row, and what is wrong with its cell


def looks_numeric(cells: Cells) -> np.ndarray:
    """Which cells are numbers under either decimal mark."""
    if cells.stored.all():
        return cells.stored
    return np.asarray(_has_form(_plain_signs(cells.text), _EITHER_FORM) | cells.stored)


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
            return Reading(values, {mark}, [_COMMA_REPAIR] if mark == "," else [])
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
    cells = Cells(blanked(cells.text, gaps), cells.stored & ~gaps)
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

    values = (
        ways[mark]
        if convention.given
        else np.where(np.isnan(ways[mark]), ways[_OTHER[mark]], ways[mark])
    )
    if cells.stored.any():
        values = np.where(
            cells.stored, np.asarray(blanked(cells.text, ~cells.stored).cast("float64")), values
        )
    reading = Reading(values, marks, guessed=bool(twofold.any()) and not (convention.given or own))
    written = Cells(blanked(text, np.isnan(values)), cells.stored)
    reading.repairs = _repairs(written, mark, mixed=len(marks) > 1)

    if (bad := cells.filled & np.isnan(values)).any():
        row = int(bad.argmax())
        as_asked = f" with a decimal {MARK_NAMES[mark]}" if proofs[_OTHER[mark]][row] else ""
        reading.fault = (row, f"is not a number{as_asked}")
    elif reading.guessed and (marks or not _settled(written, values, twofold, convention)):
        row = int(twofold.argmax())
        reading.fault = (
            row,
            f"could be {point[row]:.10g} or {comma[row]:.10g}, which rank differently",
        )
    else:
        reading.fault = _mixed_units(written, values)
    if reading.guessed and not convention.seen and (mark, convention.usual) != (".", "."):
        reading.repairs.append(
            f"Took the {MARK_NAMES[mark]} as the decimal mark in {{}}, where the file does not show"
            " it. If that is wrong, set the decimal mark (--decimal)."
        )
    return reading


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
    """Whether cells such as 1.200 may be read without asking, when their own column proves no
    mark.
    """
    others = np.abs(values[~twofold & ~np.isnan(values)])
    if not others.any():  # the readings differ only by a factor
        return True
    if cells.like(",")[twofold].all():
        by_currency = convention.usual is None and cells.like("[$£]").any()
        return bool(convention.seen or convention.usual == "." or by_currency)
    like_thousands = (
        others.max() >= 100 and others.max() > np.abs(values[twofold]).max()
    )  # 950 and 1.200
    if convention.seen:
        return not (like_thousands and (convention.seen, convention.usual) == (".", ","))
    return convention.usual == "." and not like_thousands


def _mixed_units(cells: Cells, values: np.ndarray) -> tuple[int, str] | None:
    marked = cells.like(_UNIT)
    if not marked.any():
        return None
    units = pc.utf8_trim(blanked(cells.text, ~marked), "0123456789.,'()+- ")
    unit = units[int(marked.argmax())].as_py()
    if (other := flags(pc.not_equal(units, unit))).any():
        return int(other.argmax()), f"is not in {unit}, as cells above it are"
    bare = ~marked & (np.abs(values) > 0)
    if unit == "%" and bare.any() and np.abs(values[bare]).max() <= 1:
        if marked.sum() < bare.sum():
            row = int(marked.argmax())
            return row, f"stands among fractions, where it would be written {values[row] / 100:g}"
        row = int(bare.argmax())
        return (
            row,
            f"stands among percentages, and could mean {values[row]:g}% or {values[row] * 100:g}%",
        )
    return None


def _repairs(cells: Cells, mark: str, mixed: bool) -> list[str]:
    grouping = "" if mixed else _OTHER[mark]
    found = {
        "Read both points and commas as decimal marks in {}.": mixed and r"\d",
        _COMMA_REPAIR: mark == "," and not mixed and ",",
        "Removed thousands separators in {}.": rf"\d[ '{grouping}]\d{{3}}",
        "Read percentages without their sign (12% is 12) in {}.": "[%‰]",
        "Removed currency signs in {}.": f"[{_SYMBOLS}]|{_CODES}",
        "Read numbers in brackets as negative in {}.": r"\(",
    }
    return [repair for repair, pattern in found.items() if pattern and cells.like(pattern).any()]
