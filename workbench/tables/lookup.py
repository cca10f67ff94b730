"""Find a column from its name as a person types it."""

import re
from collections.abc import Iterable, Mapping, Sequence

from workbench.tables.cells import folded

_UNITS = (
    "usd|eur|euros?|gbp|chf|jpy|cny|inr|rs|dollars?|pct|percent|mg|g|kg|t|lbs?|mm|cm|m|km|mi|ft|"
    "m2|km2|m3|l|ml|ms|s|sec|h|hrs?|hours|days|weeks|months|years|yrs|w|kw|kwh|mw|hp|mah|mb|gb|tb|"
    "mp|mhz|ghz|mph|db|pts|points"
)
# As in 'cost (EUR)', 'cost [$]', 'cost $', 'speed km/h', 'weight, kg' and 'Weight_in_lbs'.
_UNIT_AT_END = re.compile(
    rf"""\s*(\([^()]*\)|\[[^\[\]]*\])$
       | [\s,_]*((?<![^\W_])in[\s_]+)?[$€£¥₹%‰°](?:/?\w{{1,5}})?$
       | [\s,_/]+(in[\s_]+)?({_UNITS}|k?m[²³]|[k€$£][€$£k])(/\w{{1,5}})?\.?$""",
    re.IGNORECASE | re.VERBOSE,
)


def fitting_columns(
    typed: str, columns: Iterable[str], lines: Mapping[str, Sequence[str]]
) -> list[str]:
    """The columns that `typed` may mean, under the strictest reading that finds any.

    `lines` holds the parts of each heading that was joined from several lines.

    >>> fitting_columns("Cost", ["cost $", "fuel cost"], {})
    ['cost $']
    >>> fitting_columns("cost", ["Values cost", "size"], {"Values cost": ["Values", "cost"]})
    ['Values cost']
    """
    columns = list(columns)
    if typed in columns:
        return [typed]
    for plain in (folded, _without_joiners):
        if found := [name for name in columns if plain(name) == plain(typed)]:
            return found
    wanted = _without_joiners(typed)
    return [name for name in columns if wanted and wanted in _short_forms(name, lines)]


def without_unit(heading: str) -> str:
    """'cost' for 'cost (EUR)'."""
    return _UNIT_AT_END.sub("", heading).strip()


def _without_joiners(name: str) -> str:
    """'unit_price' and 'Unit price' are the same."""
    return re.sub(r"_|(?<=[^\W\d])-(?=[^\W\d])", "", folded(name))


def _short_forms(name: str, lines: Mapping[str, Sequence[str]]) -> set[str]:
    """A heading less some of its first and last lines, and less its units."""
    parts = lines.get(name, [name])
    forms = {
        " ".join(parts[start:end])
        for start in range(len(parts))
        for end in range(start + 1, len(parts) + 1)
    }
    for _ in range(2):  # 'Price (EUR) (min)' has two endings
        forms |= {without_unit(form) for form in forms}
    return {_without_joiners(form) for form in forms}
