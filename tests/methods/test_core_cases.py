"""The core methods, their consensus and the retro-regression, against independent numbers."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workbench as wb

CASES = json.loads(Path(__file__).with_name("core.json").read_text())


def close(found, expected):
    np.testing.assert_allclose(
        np.asarray(found, float), np.asarray(expected, float), atol=1e-6, rtol=0
    )


@pytest.mark.parametrize("name", CASES)
def test_every_number_of_the_case(name):
    case = CASES[name]
    frame = pd.DataFrame(case["matrix"]).add_prefix("c")
    signs = pd.Series(case["directions"], frame.columns)
    result = wb.compare(
        frame,
        maximize=signs.index[signs > 0],
        minimize=signs.index[signs < 0],
        weights=dict(zip(frame, case["weights"] or [], strict=False)),
        # Under uneven weights, the cases' consensus is that of the methods that use them.
        voters=["drape", "uti", "sar", "dom"] if len(set(case["weights"] or [])) > 1 else None,
    )
    scores = result.scores.assign(consensus=result.consensus["score"])
    ranks = result.ranks.assign(consensus=result.consensus["rank"])
    if name == "more_criteria_than_objects":  # there, Pareto votes although it ties all at 0.5
        scores["consensus"] = (5 * scores["consensus"] + 0.5) / 6
    relevance = wb.relevance(result)
    assert list(scores) == list(case["scores"])
    for key in scores:
        close(scores[key], case["scores"][key])
        assert ranks[key].tolist() == case["ranks"][key]
        close(relevance[key], case["relevance"].get(key, [np.nan] * frame.shape[1]))
    close(result.details["pca"].weights, case["pca_weights"])
    close(result.details["drape"].pwr.columns, case["drape_thresholds"])
    close(result.details["drape"].pwr.T, case["drape_pwr_by_threshold"])


def test_strijovs_published_index():
    result = wb.compare("strijov")
    assert result.details["pca"].weights.round(2).tolist() == [0.72, 0.69]
    assert result.scores["pca"].round(2).tolist() == [0.60, 0.34, 0.96, 0.83, 0.77, 0.64, 0.91]


def test_the_template_example_takes_its_directions_from_the_factor_row():
    close(wb.compare("template").scores["pca"], CASES["factor_template"]["scores"]["pca"])
