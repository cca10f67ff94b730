"""Renaming and removing reach every setting, and a new setting cannot hide from them."""

import typing
from collections.abc import Mapping

import pytest

import workbench as wb
from workbench.study.base import Section
from workbench.study.mentions import marks_of, mentions, renamed, without
from workbench.study.names import ColumnName


def types_in(hint):
    yield hint
    if typing.get_origin(hint) is not typing.Literal:
        for each in typing.get_args(hint):
            yield from types_in(each)


def unmarked_settings(section):
    hints = typing.get_type_hints(section)
    for name in section.model_fields:
        kinds, marks = list(types_in(hints[name])), marks_of(section)[name]
        mappings = [each for each in kinds if typing.get_origin(each) is Mapping]
        holds_text = kinds.count(str) > len(mappings)
        if (holds_text and not marks.text) or len(mappings) > len(marks.keys):
            yield f"{section.__name__}.{name}"
        for kind in kinds:
            if isinstance(kind, type) and issubclass(kind, Section):
                yield from unmarked_settings(kind)


def test_every_text_setting_says_what_it_names():
    assert list(unmarked_settings(wb.Study)) == []


def test_a_new_setting_that_does_not_is_noticed():
    class Added(Section):
        known: ColumnName
        hidden: tuple[str, ...] = ()

    assert list(unmarked_settings(Added)) == ["Added.hidden"]


@pytest.fixture(scope="module")
def study():
    judgements = [
        {"more": "hp", "less": "mpg", "times": 2},
        {"more": "hp", "less": "qsec", "times": 4},
        {"more": "wt", "less": "hp", "times": 1.5},
        {"more": "hp", "less": "power", "times": 2},
    ]
    return wb.compare(
        "cars",
        derive={"power": "hp / wt"},
        maximize="power",
        where="hp > 60",
        exclude="Valiant",
        references=["drat"],
        methods=["promethee", "uti"],
        params={"promethee": {"p": {"hp": 30, "mpg": 4}}},
        method_weights={"uti": 2},
        weighting={"scheme": "ahp", "judgements": judgements},
        robustness={"importance": ["hp", "mpg"], "ranking": "uti", "draws": 20},
    ).study


def test_mentions_lists_names_by_kind(study):
    assert set(mentions(study, "column")) == {"mpg", "hp", "qsec", "wt", "power", "drat"}
    assert mentions(study, "object") == ["Valiant"]
    assert set(mentions(study, "method")) == {"promethee", "uti"}


def test_a_renamed_column_gives_the_same_numbers_on_the_renamed_table(study):
    before = wb.compare(study=study)
    changed, said = renamed(study, "column", "hp", "horse power")
    after = wb.compare(before.source.frame.rename(columns={"hp": "horse power"}), study=changed)
    assert after.scores.to_numpy() == pytest.approx(before.scores.to_numpy(), nan_ok=True)
    assert {"objects.where", "methods.params", "robustness.importance"} <= {
        setting for note in said for setting in note.settings
    }


def test_a_removed_criterion_leaves_a_study_that_runs_with_the_other_weights_in_proportion(study):
    changed, _ = without(study, "criterion", "hp")
    result = wb.compare(study=changed)
    weights = dict(zip(result.problem.criteria, result.problem.weights, strict=True))
    assert weights == pytest.approx({"mpg": 2 / 11, "qsec": 1 / 11, "wt": 6 / 11, "power": 2 / 11})
    assert changed.objects.where == ("hp > 60",)
    assert dict(changed.methods.params["promethee"]["p"]) == {"mpg": 4}
    assert wb.robustness(result).summary["first"].sum() == pytest.approx(1, abs=0.2)


def test_a_removed_column_takes_what_rests_on_it(study):
    changed, _ = without(study, "column", "hp")
    frame = wb.compare("cars").source.frame.drop(columns="hp")
    assert wb.compare(frame, study=changed).problem.criteria == ("mpg", "wt", "qsec")


def test_a_setting_that_cannot_stand_alone_is_cleared_and_the_rest_of_its_section_stays():
    study = wb.compare("auto-mpg", gap_group="Origin", exclude="ford torino").study
    changed, said = without(study, "column", "Origin")
    assert (changed.objects.gaps, changed.objects.exclude) == ("unranked", ("ford torino",))
    assert said[-1].settings == ("objects.gaps",)


def test_a_removed_method_loses_its_vote_and_its_parameters(study):
    changed, _ = without(study, "method", "uti")
    assert wb.compare(study=changed).voters == ["promethee"]
    assert changed.robustness.ranking == "consensus"


def test_a_column_with_many_roles_leaves_the_other_filters_alone():
    objects = {"by": "g", "only": "x", "gaps": "group-mean", "gap_group": "g", "coverage": 0.5}
    study = wb.Study.parse({"objects": objects | {"exclude": ["A"], "where": ["b > 1"]}})
    changed, _ = without(study, "column", "g")
    assert changed.objects.model_dump(exclude_defaults=True) == {
        "exclude": ("A",),
        "where": ("b > 1",),
    }


def test_what_needs_periods_goes_with_their_column():
    objects = {"period": "year", "gaps": "interpolate", "coverage": 0.5}
    study = wb.Study.parse({"objects": objects, "index": {"since": "2002"}})
    changed, said = without(study, "column", "year")
    assert (changed.objects.gaps, changed.index.since) == ("unranked", None)
    assert [note.settings for note in said[1:]] == [("objects.gaps",), ("index.since",)]


def test_a_fitted_scorecard_goes_with_its_outcome_and_no_longer_decides():
    outcome, decision = {"column": "paid", "good": "yes"}, {"ranking": "scorecard", "select": 2}
    study = wb.Study.parse({"outcome": outcome, "scorecard": {}, "decision": decision})
    changed, said = without(study, "column", "paid")
    assert (changed.outcome, changed.scorecard) == (None, None)
    assert (changed.decision.ranking, changed.decision.select) == ("consensus", 2)
    assert {("outcome",), ("scorecard",)} <= {note.settings for note in said}
