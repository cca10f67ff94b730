import numpy as np
import pandas as pd
import pytest

import workbench as wb

SAFE = ["drape", "sar", "dom", "pareto"]


@pytest.fixture
def frame():
    return pd.DataFrame(
        {
            "gain": [1.0, 4, 2, 8, 5],
            "cost": [3.0, 1, 4, 9, 2],
            "grade": ["low", "High", "med", "low ", "med"],
            "region": ["n", "n", "s", "s", "s"],
        },
        index=list("ABCDE"),
    )


def run(frame, **options):
    return wb.compare(frame, **{"maximize": ["gain"], "minimize": ["cost"], **options})


def notes(result):
    return " ".join(result.notes)


@pytest.mark.parametrize("name", sorted(wb.list_examples().keys() - {"diamonds"}))
def test_every_example_works_as_shipped(name):
    result = wb.compare(name)
    assert result.consensus["rank"].min() == 1
    assert len(result.unranked) == {"auto-mpg": 14, "automl": 1, "tender": 4}.get(name, 0)
    assert not result.failed


def test_diamonds_is_read_with_its_three_orders():
    result = wb.compare("diamonds", methods="sar")
    assert (result.problem.n, list(result.problem.ordinal)) == (
        53_940,
        [False, True, True, True, False],
    )


def test_the_input_is_not_modified_and_results_follow_its_order(frame):
    before = frame.copy()
    result = run(frame)
    pd.testing.assert_frame_equal(frame, before)
    assert list(result.ranks.index) == list("ABCDE")
    assert list(result.consensus) == ["score", "rank"]
    assert set(result.ranks.dtypes) == {pd.Int64Dtype()}
    assert result.scores.loc["B", "uti"] == pytest.approx((3 / 7 + 1) / 2)
    assert result.spread.loc["D"].tolist() == [3, 5]


def test_directions_are_never_guessed(frame):
    with pytest.raises(wb.StudyError, match="Numeric columns: 'gain' and 'cost'"):
        wb.compare(frame)


def test_a_star_takes_the_numeric_columns_without_another_role(frame):
    frame = frame.assign(size=[1, 2, 3, 4, 5], score=[5, 4, 3, 1, 2], junk=1.5)
    result = wb.compare(
        frame,
        maximize="*",
        minimize="cost",
        row_weights="size",
        references=["score"],
        ignore="junk",
    )
    assert {each.name: each.direction for each in result.study.criteria} == {
        "gain": "max",
        "cost": "min",
    }


def test_a_star_does_not_pass_over_a_column_with_one_bad_cell(frame):
    with pytest.raises(wb.TableError, match="'oops' in column 'gain' of object 'C'"):
        wb.compare(frame.assign(gain=[1, 4, "oops", 8, 5]), maximize="*")


def test_a_bad_cell_of_an_object_that_is_left_out_blocks_nothing(frame):
    result = run(frame.assign(gain=[1, 4, "oops", 8, 5]), exclude=["C"])
    pd.testing.assert_frame_equal(
        result.scores, run(frame.drop("C")).scores, check_index_type=False
    )


@pytest.mark.parametrize("constant", [7.0, [0.1 + 0.2, 0.3, 0.3, 0.3, 0.3]])
def test_a_constant_column_changes_nothing(frame, constant):
    result = run(frame.assign(same=constant), maximize=["gain", "same"])
    pd.testing.assert_frame_equal(result.scores, run(frame).scores)
    assert "constant over the ranked objects: 'same'" in notes(result)


def test_tiny_units_are_not_mistaken_for_a_constant(frame):
    pd.testing.assert_frame_equal(
        run(frame.assign(gain=frame["gain"] * 1e-18)).scores, run(frame).scores
    )


def test_a_criterion_of_weight_zero_neither_counts_nor_unranks(frame):
    result = run(
        frame.assign(idle=[None, 1, 2, 3, 4]), maximize=["gain", "idle"], weights={"idle": 0}
    )
    pd.testing.assert_frame_equal(result.scores, run(frame).scores)


def test_an_object_with_a_gap_is_unranked_and_counts_in_no_bound(frame):
    frame.loc["D", "cost"] = np.nan
    result = run(frame)
    assert result.unranked.to_dict() == {"D": "no value for 'cost'"}
    assert result.ranks.loc["D"].isna().all() and result.scores.loc["D"].isna().all()
    pd.testing.assert_frame_equal(result.scores.drop("D"), run(frame.drop("D")).scores)


@pytest.mark.parametrize(
    ("options", "cost", "grade"),
    [
        ({"gaps": "median"}, 2.5, "low"),
        ({"gaps": "worst"}, 4, "low"),
        ({"gap_group": "region"}, 3, "low"),
    ],
)
def test_gaps_are_filled_as_chosen_and_listed(frame, options, cost, grade):
    gapped, filled = frame.copy(), frame.copy()
    gapped.loc["D", "cost"], gapped.loc["C", "grade"] = np.nan, None
    filled.loc["D", "cost"], filled.loc["C", "grade"] = cost, grade
    order = {"order": {"grade": ["low", "med", "high"]}}
    result = run(gapped, **order, **options)
    pd.testing.assert_frame_equal(result.scores, run(filled, **order).scores)
    assert result.filled.to_numpy().tolist() == [["D", "cost", f"{cost:g}"], ["C", "grade", grade]]


def test_a_group_without_values_cannot_fill_its_gaps(frame):
    frame.loc[["A", "B"], "cost"] = np.nan
    assert list(run(frame, gap_group="region").unranked.index) == ["A", "B"]


def test_the_three_ways_to_give_an_order_agree(frame):
    levels = ["low", "med", "high"]
    as_text = run(frame, order={"grade": levels})
    cells = frame["grade"].str.strip().str.lower()
    others = [
        run(
            frame.assign(grade=pd.Categorical(cells, levels, ordered=True)),
            maximize=["gain", "grade"],
        ),
        run(
            frame.assign(grade=pd.Categorical(cells, levels[::-1], ordered=True)),
            minimize=["cost", "grade"],
        ),
        run(
            frame.assign(grade=cells.map({"low": 90, "med": 2, "high": 1})),
            minimize=["cost", "grade"],
            ordinal="grade",
        ),
    ]
    assert list(as_text.ranks) == SAFE
    assert set(as_text.skipped) == {"pca", "uti"} and "ordinal-safe" in notes(as_text)
    for other in others:
        pd.testing.assert_frame_equal(other.scores, as_text.scores)


def test_a_method_named_outright_runs_on_equally_spaced_levels(frame):
    result = wb.compare(
        frame.assign(grade=[1, 100, 2, 1, 2]), maximize="grade", ordinal="grade", methods="uti"
    )
    assert result.scores["uti"].tolist() == [0, 1, 0.5, 0, 0.5]
    assert "equally spaced" in notes(result)


def test_methods_that_ignore_weights_do_not_outvote_them(frame):
    assert run(frame).voters == ["pca", "drape", "uti", "sar", "dom", "pareto"]
    weighted = run(frame, weights={"gain": 3})
    assert [weighted.votes[key] for key in ("pca", "uti", "pareto")] == pytest.approx(
        [1 / 3, 1, 1 / 3]
    )
    assert "Your weights have no effect" in notes(run(frame, weights={"gain": 3}, methods="pca"))
    assert run(frame, weights={"gain": 3}, methods=["pca"]).voters == ["pca"]
    assert run(frame, weights={"gain": 3}, voters=["pca", "sar"]).voters == ["pca", "sar"]


def test_labels_survive_filtering(frame):
    result = run(
        frame.set_axis(["X", "X", "Y", "X", "Z"]), exclude="X", keep={"region": ["n", "S"]}
    )
    assert list(result.ranks.index) == ["X (2)", "Y", "X (3)", "Z"]
    assert "same name" in notes(result)


def test_options_override_the_study_which_overrides_the_file(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("n,a,b,c,d\nFactor,1,1,1,1\nWeight,2,2,2,2\nx,1,2,3,4\ny,2,1,4,3\nz,0,5,1,9\n")
    study = wb.Study.parse(
        {
            "criteria": [{"name": "b", "direction": "min"}, {"name": "c", "weight": 5}],
            "ignore": ["d"],
        }
    )
    result = wb.compare(path, study=study, weights={"c": 7})
    assert [(each.name, each.direction, each.weight) for each in result.study.criteria] == [
        ("a", "max", 2),
        ("b", "min", 2),
        ("c", "max", 7),
    ]
    assert "The study overrides the file: the direction of 'b' is min, not max." in result.notes
    assert "An option overrides the study: the weight of 'c' is 7, not 5." in result.notes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"maximize": ["gian"]}, "no column 'gian'. Did you mean 'gain'"),
        ({"weights": {"cots": 2}}, "no column 'cots'. Did you mean 'cost'"),
        ({"methods": ["drapes"]}, "no method 'drapes'. Did you mean 'drape'"),
        ({"params": {"drape": {"alpa": 0}}}, "parameter 'alpa'. Did you mean 'alpha'"),
        (
            {"params": {"drape": {"alpha": -1}}},
            "alpha: should be greater than or equal to 0, but is '-1'",
        ),
        (
            {"params": {"promethee": {"p": {"gian": 1}}}, "methods": "promethee"},
            "Did you mean 'gain'",
        ),
        ({"maximise": ["gain"]}, "no option 'maximise'. Did you mean 'maximize'"),
        (
            {"weights": {"gain": -1}},
            "'gain'.*weight: should be greater than or equal to 0, but is '-1'",
        ),
        ({"weights": {"gain": float("nan")}}, "'gain'.*weight: should be a finite number"),
        ({"weights": {"gain": 0, "cost": 0}}, "Every criterion has weight 0"),
        ({"weights": {"grade": 2}}, "'grade' has no direction"),
        ({"maximize": ["gain", "cost"]}, "'cost' cannot be both"),
        ({"maximize": ["grade"]}, "'low' in column 'grade'"),
        (
            {"order": {"grade": ["low", "high"]}},
            "'med' in column 'grade' of object 'C' is none of the levels",
        ),
        ({"order": {"grade": ["low", "LOW", "med", "high"]}}, "listed twice"),
        (
            {"order": {"grade": ["low", "med", "high"]}, "minimize": "grade"},
            "give the order as high<med<low",
        ),
        ({"exclude": list("ABCD")}, "at least two objects"),
        ({"exclude": ["a"]}, "no object 'a'. Did you mean 'A'"),
        ({"keep": {"region": "north"}}, "no value 'north'"),
        ({"gaps": "mode"}, "gaps: should be 'unranked', "),
        ({"gaps": "group-median"}, "gap group"),
        ({"voters": ["topsis"]}, "Only a method that runs can vote"),
        ({"outcome": {"column": "gain"}}, "cannot also be a criterion"),
    ],
)
def test_a_mistake_is_named(frame, options, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        run(frame, **options)


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        ([1, 2, np.inf, 3, 4], {}, "column 'gain' of object 'C' is infinite"),
        ([1, 2, 1e308, -1e308, 4], {}, "too large"),
        ([1, 2, None, 3, 4], {"gaps": "refuse"}, "'gain' has no value for 'C'"),
        ([np.nan] * 5, {}, "no values in 'gain'"),
        ([1, None, None, None, None], {}, "gaps in 'gain' leave 1"),
        ([1, 2, 0, 3, 4], {"log": "gain"}, "logarithm: it is 0 for 'C'"),
    ],
)
def test_a_bad_cell_is_named(frame, cells, options, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        run(frame.assign(gain=cells), **options)


def test_a_cache_reruns_a_method_only_when_its_input_changes(frame, plugins):
    wb.method("undeclared")(lambda problem: problem.scaled @ problem.weights)
    options = {"methods": ["pareto", "uti", "undeclared"], "cache": {}}
    first, weighted = run(frame, **options), run(frame, weights={"gain": 4}, **options)
    assert weighted.ranking("pareto").ranks is first.ranking("pareto").ranks
    for key in ("uti", "undeclared"):
        np.testing.assert_allclose(
            weighted.scores[key], run(frame, weights={"gain": 4}).scores["uti"]
        )
    edited = run(frame.assign(gain=[1, 4, 2, 8, 5.001]), **options)
    turned = run(frame, maximize="cost", minimize="gain", **options)
    assert all(each.details["pareto"] is not first.details["pareto"] for each in (edited, turned))


def test_a_result_displays_in_a_notebook_with_names_as_text(frame):
    result = run(frame.rename(index={"A": "<b>A</b>"}))
    assert "&lt;b&gt;A" in result._repr_html_() and "<b>" not in result._repr_html_()
    assert "B and E share first place of 5" in repr(result)


def test_a_reference_is_ranked_exactly_and_may_be_empty(frame):
    result = run(frame.assign(tiny=frame["gain"] * 1e-15, none=np.nan), references=["tiny", "none"])
    assert result.ranks["ref:tiny"].tolist() == [5, 3, 4, 1, 2]
    assert (
        wb.correlation(result)["ref:none"].isna().all()
        and wb.relevance(result)["ref:none"].isna().all()
    )


def test_likely_slips_get_a_note(frame):
    assert "no value 'north'" in notes(run(frame, where="region != 'north'"))
    assert "'*' leaves out 'cost': the study has another use" in notes(
        wb.compare(frame, maximize="*", row_weights="1/cost")
    )


def test_a_group_that_cannot_be_ranked_does_not_stop_the_others(frame):
    result = run(frame, by="region", row_weights="region == 's'")
    assert list(result.unranked.index) == [
        "A",
        "B",
    ] and "In 'n': Nothing is ranked. The row weight" in notes(result)


def test_a_setting_that_no_method_would_heed_is_refused(frame):
    with pytest.raises(wb.StudyError, match="ignored by Weighted sum and Average rank"):
        run(frame, groups={"all": ["gain", "cost"]}, geometric="all", methods=["uti", "sar"])
    with pytest.raises(wb.StudyError, match="Parameters are set for 'drape'"):
        run(frame, params={"drape": {"alpha": 0}}, methods="uti")


def test_methods_named_anew_replace_the_studys_voters(frame):
    study = run(frame, official="uti").study
    assert wb.compare(frame, study=study, methods="topsis").voters == ["topsis"]


def test_a_star_in_any_other_option_means_every_criterion(frame):
    named = run(frame, log=["gain", "cost"], weights={"gain": 1, "cost": 3})
    pd.testing.assert_frame_equal(
        run(frame, log="*", weights={"*": 3, "gain": 1}).scores, named.scores
    )


def test_an_option_turns_round_a_categorical_that_the_study_has_settled(frame):
    frame = frame.assign(k=pd.Categorical(list("abcab"), ordered=True))
    study = wb.compare(frame, minimize="k").study
    assert wb.compare(frame, study=study, maximize="k").consensus["rank"].tolist() == [
        4,
        2,
        1,
        4,
        2,
    ]
    assert wb.compare(frame, study=study, minimize="k").consensus["rank"].tolist() == [
        1,
        3,
        5,
        1,
        3,
    ]


def test_contradictions_are_errors_and_overrides_are_noted(frame):
    with pytest.raises(wb.StudyError, match="With a target, closer is better"):
        run(frame, targets={"cost": 3})
    with pytest.raises(wb.StudyError, match="The study ignores 'cost'"):
        wb.compare(
            frame, study=wb.compare(frame, maximize="*", ignore="cost").study, weights={"cost": 5}
        )
    moved = notes(wb.compare(frame, study=run(frame).study, targets={"cost": 30}))
    assert (
        "'cost' has a target, not a direction" in moved
        and "30 lies outside the values of 'cost', 1 to 9" in moved
    )


def test_a_saved_studys_default_methods_still_give_way_to_an_ordinal_criterion(frame):
    assert list(wb.compare(frame, study=run(frame).study, ordinal="gain").ranks) == SAFE
    assert (
        "uti"
        in wb.compare(frame, study=run(frame, methods=["uti", "sar"]).study, ordinal="gain").ranks
    )


def test_numpy_and_pandas_values_serve_as_arguments(frame):
    frame = frame.set_axis(pd.date_range("2020-01-01", periods=5)).assign(
        k=[3, 1, 2, 2, 1], on=[True] * 4 + [False]
    )
    options = {
        "order": {"k": np.array([3, 2, 1])},
        "keep": {"on": True},
        "weights": pd.Series({"k": 2}),
    }
    result = run(frame, exclude=frame.index[:1], **options)
    assert list(result.ranks.index) == list(frame.index[1:4])
    assert result.problem.weights.tolist() == [0.25, 0.25, 0.5]
    for wrong in ({"weights": [2, 1]}, {"params": {"drape": 0}}, {"order": {"k": {1, 2, 3}}}):
        with pytest.raises(wb.StudyError, match=r"takes a dict|has no order"):
            run(frame, **wrong)


def test_a_plugins_series_is_read_by_its_labels(frame, plugins):
    wb.method("shuffled")(
        lambda problem: pd.Series(problem.scaled.mean(axis=1), problem.objects).sort_values()
    )
    ranks = run(frame, methods=["shuffled", "uti"]).ranks
    assert ranks["shuffled"].tolist() == ranks["uti"].tolist()
