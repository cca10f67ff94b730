"""A setting about criteria takes effect or is refused."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import svd

import workbench as wb
from workbench.kernels.tree import aggregate, tree_of

CARS = wb.compare("cars").table.frame[["mpg", "hp", "wt", "qsec"]]
SURVEY = pd.DataFrame(
    {
        "q1": ["Agree", "Neutral", "Disagree"],
        "q2": ["agree", "Agree", "Neutral"],
        "town": ["Ash", "Bay", "Cove"],
    }
)
SCALE = {"*": ["Disagree", "Neutral", "Agree"]}


def test_goalposts_clip_for_every_method_and_the_cells_are_listed():
    result = wb.compare(CARS, maximize="*", goalposts={"hp": (60, 250)}, methods="all")
    by_hand = wb.compare(CARS.assign(hp=CARS["hp"].clip(60, 250)), maximize="*", methods="all")
    assert_allclose(result.scores, by_hand.scores)
    assert result.prepared.clipped.values.tolist() == [
        ["Honda Civic", "hp", "52", "60"],
        ["Ford Pantera L", "hp", "264", "250"],
        ["Maserati Bora", "hp", "335", "250"],
    ]


@pytest.mark.parametrize("role", [{"references": ["mpg"]}, {"experts": {"column": "mpg"}}])
def test_a_ranking_to_compare_with_is_no_criterion(role):
    assert wb.compare("cars", **role).problem.criteria == ("hp", "wt", "qsec")
    with pytest.raises(wb.StudyError, match="vote for itself"):
        wb.compare(CARS, maximize=["mpg", "hp"], **role)


@pytest.mark.parametrize(
    ("weights", "share"), [((70, 30), 1 / 3), ((0.7, 0.3), 1 / 3), ((2, 1), 1 / 4)]
)
def test_a_criterion_beside_weighted_groups_gets_a_fair_share(weights, share):
    groups = {"a": ["mpg", "hp"], "b": ["wt"]}
    weights = dict(zip(groups, weights, strict=True))
    study = wb.compare(CARS, maximize=["mpg", "hp", "wt"], groups=groups, weights=weights).study
    assert wb.compare(CARS, study=study, minimize="qsec").problem.weights[-1] == pytest.approx(
        share
    )


def test_one_scale_goes_to_every_column_that_fits_it():
    assert wb.compare(SURVEY, order=SCALE).problem.raw.tolist() == [[3, 3], [2, 3], [1, 2]]
    assert wb.compare(SURVEY, order=SCALE, minimize="q2").problem.raw[:, 1].tolist() == [1, 1, 2]
    with pytest.raises(wb.TableError, match="'No idea' in column 'q2'"):
        wb.compare(SURVEY.assign(q2=["Agree", "No idea", "Agree"]), order=SCALE)
    with pytest.raises(wb.StudyError, match="No free column holds"):
        wb.compare(SURVEY, order={"*": ["bad", "good"]})


def test_columns_are_found_as_people_type_them():
    frame = CARS.rename(columns={"wt": "Cost ($)"})
    result = wb.compare(frame, minimize="cost", maximize="MPG", weights={"COST": 3}, ignore="HP")
    assert dict(zip(result.problem.criteria, result.problem.weights, strict=True)) == {
        "mpg": 0.25,
        "Cost ($)": 0.75,
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": {"hp": 9}, "weighting": "critic"}, "would replace that of 'hp'"),
        ({"weighting": {"scheme": "sd", "importance": list(CARS)}}, "would ignore an order"),
        ({"ignore": "hp", "weights": {"hp": 2}}, "both a criterion and ignored"),
        ({"groups": {"g": ["hp"]}, "log": "g"}, "is a group, which takes no log"),
        ({"ordinal": list(CARS), "log": "*"}, "Levels are not numbers"),
        ({"methods": "promethee", "params": {"promethee": {"q": 1}}}, "has no threshold q"),
        ({"denominators": {"hp": "hp"}}, "divided by itself"),
        ({"weighting": {"judgements": [{"more": "hp", "less": "wt", "times": "x"}]}}, "1/9 to 9"),
    ],
)
def test_a_setting_that_would_do_nothing_is_refused(options, message):
    with pytest.raises(wb.StudyError, match=message):
        wb.compare("cars", **options)


def test_a_target_or_bound_may_be_a_date():
    table = wb.read(b"name,due\nA,2024-03-01\nB,2024-03-09\nC,2024-03-21\n")
    assert wb.compare(table, targets={"due": "2024-03-10"}).problem.values.T.tolist() == [
        [9, 1, 11]
    ]
    criteria = pd.DataFrame(
        {"name": ["due"], "direction": "min", "bounds": "2024-03-01 to 2024-03-11"}
    )
    assert_allclose(wb.compare(table, criteria=criteria).scores["uti"], [1, 0.2, 0])


def test_a_judgement_may_be_a_fraction(cli):
    others = ["--judge", "hp", "qsec", "2", "--judge", "wt", "hp", "1", "--format", "csv"]
    fraction = cli("weights", "cars", "--judge", "mpg", "hp", "1/3", *others)
    assert fraction[0] == 0
    assert fraction == cli("weights", "cars", "--judge", "hp", "mpg", "3", *others)


def test_ignoring_a_criterion_takes_it_out_of_other_settings():
    study = wb.compare("cars", methods="promethee", params={"promethee": {"p": {"hp": 9}}}).study
    fewer = wb.compare("cars", study=study, ignore="hp")
    assert "hp" not in fewer.problem.criteria
    assert fewer.study.ignore == ()  # so that a scorecard may still use it


def test_groups_may_be_nested_very_deep():
    groups = {"g0": ["mpg", "hp"]} | {f"g{depth}": [f"g{depth - 1}"] for depth in range(1, 1500)}
    deep = wb.compare("cars", groups=groups, methods="composite")
    assert_allclose(deep.scores["composite"], wb.compare("cars").scores["uti"])


def test_the_tree_agrees_with_a_plain_recursion():
    random = np.random.default_rng(3)
    for _ in range(25):
        groups = [
            wb.Group(
                name=f"g{at}",
                parent=[None, *(f"g{above}" for above in range(at))][random.integers(at + 1)],
                weight=[None, 0.5, 3][random.integers(3)],
                aggregation=["arithmetic", "geometric"][random.integers(2)],
            )
            for at in range(4)
        ]
        homes = [None, *(group.name for group in groups)]
        criteria = [
            wb.Criterion(
                name=str(j), weight=random.uniform(0.2, 2), group=homes[random.integers(5)]
            )
            for j in range(6)
        ]
        table, gaps = random.uniform(0.1, 1, (5, 6)), random.random((5, 6)) < 0.3
        gaps[:, 0] = False
        tree = tree_of(criteria, groups)
        found = aggregate(tree, table, tree.pass_down(tree.stated), gaps)[0]
        rows = np.where(gaps, np.nan, table)
        assert_allclose(found, [climb(None, row, criteria, groups)[1] for row in rows])


def climb(group, row, criteria, groups):
    """A group's weight and one object's score on it."""
    name = group and group.name
    members = [(each.weight, row[int(each.name)]) for each in criteria if each.group == name]
    members += [climb(each, row, criteria, groups) for each in groups if each.parent == name]
    weight = sum(weight for weight, _ in members)
    if weight and group and group.weight:
        weight = group.weight
    held = [member for member in members if not np.isnan(member[1])]
    if not held:
        return weight, np.nan
    weights, values = np.transpose(held)
    if group and group.aggregation == "geometric":
        return weight, np.exp(np.average(np.log(values), weights=weights))
    return weight, np.average(values, weights=weights)


@pytest.mark.parametrize("key", ["pca", "uti", "topsis", "wpm", "desirability", "composite"])
def test_other_values_are_scored_on_the_fitted_scale(key):
    params = {"uti": {"scaling": "zscore"}} if key == "uti" else {}
    result = wb.compare("cars", winsorize={"hp": 0.1}, methods=key, params=params)
    few = result.prepared.problem_for(result.problem.raw[:3], result.problem.objects[:3])
    scores = wb.list_methods()[key].score(few, params.get(key, {}))[0]
    assert_allclose(scores, result.scores[key][:3])


def test_a_plugin_cannot_change_the_arrays_of_other_methods(plugins):
    @wb.method("careless")
    def careless(problem):
        scores = problem.scaled.sum(axis=1)
        svd(problem.scaled, overwrite_a=True)
        return scores

    result = wb.compare("cars", methods=["careless", "pca"])
    assert_allclose(result.scores["pca"], wb.compare("cars").scores["pca"])


def test_a_floor_without_a_geometric_group_is_refused():
    with pytest.raises(wb.StudyError, match="geometric group"):
        wb.compare("cars", methods=["composite"], params={"composite": {"floor": 0.1}})


def test_a_criterion_added_beside_the_files_weights_is_pointed_out(tmp_path):
    path = tmp_path / "offers.csv"
    path.write_text("name,a,b,c\nFactor,1,1,\nWeight,0.3,0.7,\nA,1,2,3\nB,2,1,5\nC,3,3,1\n")
    notes = wb.compare(path, maximize=["c"]).notes
    assert any("no weight for 'c'" in note for note in notes)


def test_a_scheme_keeps_a_criterion_in_scale_beside_groups_of_70_and_30():
    grouping = {"groups": {"A": ["mpg"], "B": ["hp"]}, "weights": {"A": 70, "B": 30}}
    plain = wb.compare("cars", weighting="sd").problem.weights
    shares = wb.compare("cars", weighting="sd", **grouping).problem.weights
    expected = [70, 30, *(50 * plain[2:] / plain.mean())]
    assert list(shares) == pytest.approx([each / sum(expected) for each in expected])


def test_the_wildcard_passes_over_columns_that_a_files_shares_leave_no_weight(tmp_path):
    path = tmp_path / "worked.csv"
    path.write_text("Name,a,b,Old\nX,1,5,7\nY,4,2,3\nZ,3,3,9\nWeight,0.6,0.4,\n")
    result = wb.compare(path, maximize="*", methods="uti")
    assert result.problem.criteria == ("a", "b")
    assert any(note.startswith("'*' leaves out 'Old'") for note in result.notes)
    weighed = wb.compare(path, maximize="*", weights={"Old": 1}, methods="uti")
    assert_allclose(weighed.problem.weights, [0.3, 0.2, 0.5])
