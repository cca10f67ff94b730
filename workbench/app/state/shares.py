"""The weights at the top of the tree of criteria, as shares that can be moved one at a time."""

from workbench.study.criteria import Criterion, Group
from workbench.study.study import Study

Node = Criterion | Group


def top_shares(study: Study) -> list[tuple[Node, float]]:
    """The first level that has several members, each with its share of the whole."""
    nodes = _members(study, None)
    while len(nodes) == 1 and isinstance(nodes[0], Group):
        nodes = _members(study, nodes[0].name)
    weights = [_weight(study, node) for node in nodes]
    return [
        (node, weight / (sum(weights) or 1)) for node, weight in zip(nodes, weights, strict=True)
    ]


def with_share(study: Study, moved: Node, share: float, step: float) -> Study:
    """Only this weight changes, so the others keep their proportions.

    Within half a `step` of an equal share it is made exactly equal: a slider has no 33.33%.
    """
    others = [_weight(study, node) for node, _ in top_shares(study) if not _is_same(node, moved)]
    rest = sum(others)
    if not rest:
        weight = _weight(study, moved) or 1.0
    elif abs(share - 1 / (len(others) + 1)) <= step / 2:
        weight = rest / len(others)
    else:
        weight = float(f"{rest * share / (1 - share):.4g}")
    field = "groups" if isinstance(moved, Group) else "criteria"
    nodes = [
        each.changed(weight=weight) if _is_same(each, moved) else each
        for each in getattr(study, field)
    ]
    return study.changed(**{field: nodes})


def _is_same(node: Node, other: Node) -> bool:
    """By name: a slider may have been drawn for an earlier weight."""
    return type(node) is type(other) and node.name == other.name


def _members(study: Study, parent: str | None) -> list[Node]:
    groups = [each for each in study.groups if each.parent == parent and _members(study, each.name)]
    return [*groups, *(each for each in study.criteria if each.group == parent)]


def _weight(study: Study, node: Node) -> float:
    if node.weight is not None:
        return node.weight
    return sum(_weight(study, each) for each in _members(study, node.name))
