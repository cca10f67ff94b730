import pandas as pd
import pytest

import workbench as wb


@pytest.fixture(scope="session")
def asem(shared):
    return wb.compare(
        wb.read(shared / "data" / "asem_2018.csv", name="uCode"),
        criteria=shared / "data" / "asem_2018_meta.csv",
        gaps="group-mean",
        gap_group="EurAsia_group",
        outliers="auto",
        methods="composite",
    )


@pytest.fixture(scope="session")
def coinr(shared):
    return lambda name: pd.read_csv(shared / "cases" / "coinr" / f"{name}.csv", index_col=0)
