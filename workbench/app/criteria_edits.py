"""Changes to criteria and groups that take more than setting one field."""

from collections.abc import Sequence
from typing import Any

from workbench.app.workspace import Workspace
from workbench.messages.errors import StudyError
from workbench.messages.wording import listing
from workbench.study.criteria import Criterion, Group, starting_weight
from workbench.study.weighting import Judgement, Weighting


def change_criteria(space: Workspace, names: Sequence[str], **changes: Any) -> None:
    """Change these criteria alike, in one step. A column that is none yet becomes one."""
    criteria = {each.name: each for each in space.study.criteria}
    weight = starting_weight(space.study)
    for name in names:
        if name in criteria:
            present = criteria[name].model_dump()
        else:
            present = {"name": name, "weight": space.table.weights.get(name, weight)}
        criteria[name] = Criterion.parse(present | changes, f"Criterion '{name}'")
    _set_criteria(space, list(criteria.values()))


def remove_criterion(space: Workspace, name: str) -> None:
    rest = [each for each in space.study.criteria if each.name != name]
    if rest and space.study.weighting.scheme == "ahp":  # it may be what links the others
        _set_criteria(space, rest)
    else:
        space.remove_criterion(name)


def _set_criteria(space: Workspace, criteria: list[Criterion]) -> None:
    weighting, filled = completed(space.study.weighting, criteria)
    space.set_criteria(criteria, weighting=weighting)
    space.tell(filled)


def completed(weighting: Weighting, criteria: Sequence[Criterion]) -> tuple[dict[str, Any], str]:
    """The changes that give each criterion a start in the scheme, and what they put in."""
    names = [each.name for each in sorted(criteria, key=lambda each: -each.weight)]
    if weighting.scheme == "roc":
        order = [name for name in weighting.importance if name in names]
        lacking = [name for name in names if name not in order]
        told = f"In the order of importance, {listing(lacking)} comes last until you move it."
        return {"importance": order + lacking}, told if order and lacking else ""
    if weighting.scheme != "ahp":
        return {}, ""
    judgements = [each for each in weighting.judgements if each.pair <= set(names)]
    lacking = []
    for name in names[1:]:
        if name not in _linked(names[0], judgements):
            judgements.append(Judgement(more=names[0], less=name, times=1))
            lacking.append(name)
    told = f"Until you judge otherwise, '{names[0]}' is as important as {listing(lacking)}."
    return {"judgements": judgements}, told if lacking else ""


def _linked(name: str, judgements: Sequence[Judgement]) -> set[str]:
    linked: set[str] = set()
    reached = {name}
    while reached:
        linked |= reached
        reached = {other for each in judgements if each.pair & linked for other in each.pair}
        reached -= linked
    return linked


def choose_scheme(space: Workspace, scheme: str) -> None:
    start, filled = completed(space.study.weighting.changed(scheme=scheme), space.study.criteria)
    space.change(weighting={"scheme": scheme, **start})
    space.tell(filled)


def add_group(space: Workspace, name: str) -> None:
    if name := name.strip():
        space.change(groups=[*space.study.groups, _new_group(space, name)])


def _new_group(space: Workspace, name: str) -> Group:
    if name in space.table.frame:
        raise StudyError(f"'{name}' is a column of the table. Give the group another name.")
    return Group(name=name)


def put_in_group(space: Workspace, name: str, typed: str) -> None:
    """A group that does not exist yet is made. No name takes the criterion out of its group."""
    groups, typed = list(space.study.groups), typed.strip()
    known = {each.label.casefold(): each.name for each in groups if each.label}
    known |= {each.name.casefold(): each.name for each in groups}
    if typed and typed.casefold() not in known:
        groups.append(_new_group(space, typed))
    group = known.get(typed.casefold(), typed) or None
    criteria = [
        each.changed(group=group) if each.name == name else each for each in space.study.criteria
    ]
    space.change(criteria=criteria, groups=groups)


def set_members(space: Workspace, group: str, members: Sequence[str]) -> None:
    criteria = []
    for each in space.study.criteria:
        if each.name in members:
            each = each.changed(group=group)
        elif each.group == group:
            each = each.changed(group=None)
        criteria.append(each)
    space.change(criteria=criteria)


def change_group(space: Workspace, name: str, **changes: Any) -> None:
    groups = space.study.groups
    space.change(groups=[each.changed(**changes) if each.name == name else each for each in groups])


def remove_group(space: Workspace, name: str) -> None:
    """Its members move up to the group that held it."""
    study = space.study
    parent = next((each.parent for each in study.groups if each.name == name), None)
    criteria = [
        each.changed(group=parent) if each.group == name else each for each in study.criteria
    ]
    groups = [
        each.changed(parent=parent) if each.parent == name else each
        for each in study.groups
        if each.name != name
    ]
    space.change(criteria=criteria, groups=groups)
