import pandas as pd

import workbench as wb


def test_a_date_and_a_truth_value_are_shown_as_such():
    table = pd.DataFrame(
        {"due": ["2024-03-01", "2024-02-13", "2024-05-01"], "ok": [True, False, True]}, [*"ABC"]
    )
    result = wb.compare(table, minimize="due", maximize="ok", weights={"due": 3}, methods="uti")
    changes = wb.smallest_changes(result, "B", "A")
    assert changes["present"].tolist() == ["2024-02-13", "FALSE"]
    assert changes.loc["ok", "needed"] == "TRUE"
    assert changes.loc["due", "needed"] < "2024-02-13"
