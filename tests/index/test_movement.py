import pandas as pd
import pytest

import workbench as wb
from workbench.analyses.trends.movement_view import movement_view

LONG = b"""town,year,x
Ash,2020,4
Birch,2020,3
Cedar,2020,2
Elm,2020,1
Fir,2021,9
Cedar,2021,8
Ash,2021,7
Birch,2021,6
"""


def ranked(table, **options):
    return wb.compare(table, maximize="x", methods="uti", **options)


@pytest.mark.parametrize("names", [["town"], ["town", "year"], None])
def test_two_years_of_a_long_table_match_by_name(names):
    table = wb.read(LONG, name=names or "town")
    table = table if names else table.frame.set_axis(table.names["town"].to_numpy())
    before, after = ranked(table, by="year").groups.values()
    moved = wb.movement(before, after)
    assert [label.split()[0] for label in moved.ranks.index] == ["Cedar", "Ash", "Birch"]
    assert moved.ranks.to_numpy().tolist() == [[3, 2, 1, 2], [1, 3, -2, -1], [2, 4, -2, -1]]
    assert (moved.new.tolist(), moved.gone.tolist(), moved.notes) == ([1], [4], [])
    finding = movement_view(wb.movement(before, after)).finding
    assert all(part in finding for part in ("rose most, from 3rd to 2nd", "New: Fir", "Gone: Elm"))


def test_a_repeated_name_is_matched_by_label_with_a_warning_and_spoils_no_other():
    before = ranked(wb.read(b"town,x\nAsh,1\nAsh,2\nElm,3\n", name="town"))
    after = ranked(wb.read(b"place,x\nElm,0\nAsh,5\nAsh,2\n", name="place"))
    moved = wb.movement(before, after)
    assert moved.ranks["change"].to_dict() == {"Ash": 2, "Ash (2)": 0, "Elm": -2}
    assert "'Ash'" in moved.notes[0]
    assert wb.movement(before, before).notes == []


def test_numbered_rows_of_another_table_draw_a_warning():
    moved = wb.movement(ranked(pd.DataFrame({"x": [1, 2]})), ranked(pd.DataFrame({"x": [2, 1]})))
    assert moved.ranks["change"].to_dict() == {0: 1, 1: -1}
    assert "matched by number" in moved.notes[0]


def test_tables_with_nothing_in_common_say_so():
    before, after = (ranked(pd.DataFrame({"x": [1, 2]}, list(names))) for names in ("ab", "cd"))
    assert (
        movement_view(wb.movement(before, after)).finding
        == "No name is ranked both times. New: d and c. Gone: b and a."
    )
