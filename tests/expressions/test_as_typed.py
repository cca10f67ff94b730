"""Requirements typed as the product prints them."""

import pytest

import workbench as wb

OFFERS = b"name,x,insured\nA,4,yes\nB,5,no\nC,6,yes\nD,7,no"


@pytest.mark.parametrize(("where", "refused"), [("x ≥ 5", "A"), ("x≤5", "CD"), ("x ≠ 5", "B")])
def test_the_printed_signs_compare(where, refused):
    result = wb.compare(wb.read(OFFERS), maximize="x", where=where, methods=["sar"])
    assert list(result.unranked.index) == list(refused)


def test_text_without_quotes_is_explained():
    with pytest.raises(wb.WorkbenchError, match="Text goes in quotes: 'yes'"):
        wb.compare(wb.read(OFFERS), maximize="x", where="insured == yes")
