"""The tree of criteria and groups: weights pass down it, and scores are averaged up it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from workbench.arrays import Booleans, Floats, Integers
from workbench.messages.errors import NotApplicable

TOP = -1


class Leaf(Protocol):
    """What the tree reads of a Criterion."""

    @property
    def name(self) -> str: ...
    @property
    def group(self) -> str | None: ...
    @property
    def weight(self) -> float: ...


class Branch(Protocol):
    """What the tree reads of a Group."""

    @property
    def name(self) -> str: ...
    @property
    def parent(self) -> str | None: ...
    @property
    def weight(self) -> float | None: ...
    @property
    def aggregation(self) -> str: ...


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are the `p` criteria and then their groups, each group before its parent.

    parents    each node's parent, or TOP
    stated     each node's weight among its siblings; NaN for a group that weighs its members' sum
    geometric  whether the node is a geometric group

    Arrays of weights may have leading axes, for a batch.
    """

    names: tuple[str, ...]
    p: int
    parents: Integers
    stated: Floats
    geometric: Booleans

    @property
    def groups(self) -> tuple[str, ...]:
        return self.names[self.p :]

    @cached_property
    def members(self) -> dict[int, list[int]]:
        """The nodes directly in each group, from the lowest group up to TOP."""
        members: dict[int, list[int]] = {node: [] for node in range(self.p, len(self.names))}
        members[TOP] = []
        for node, parent in enumerate(self.parents.tolist()):
            members[parent].append(node)
        return members

    @cached_property
    def in_geometric(self) -> Booleans:
        """Whether each criterion has a geometric group above it, at any level."""
        inside = self.geometric.copy()
        for group, members in reversed(self.members.items()):
            if group != TOP:
                inside[members] |= inside[group]
        return inside[: self.p]

    @property
    def is_product(self) -> bool:
        """Whether the whole is one geometric group."""
        top = self.members[TOP]
        return len(top) == 1 and bool(self.geometric[top[0]])

    @cached_property
    def arithmetic(self) -> "Tree":
        """The same tree with every group averaged arithmetically."""
        return replace(self, geometric=np.zeros_like(self.geometric))

    def pass_down(self, node_weights: Floats) -> Floats:
        """Each criterion's share of the whole, from every node's weight among its siblings.

        A group with NaN weighs the sum of its members. One with no weight inside weighs nothing.
        """
        shares = np.array(node_weights, dtype=float)
        for group, members in self.members.items():
            inside = shares[..., members]
            total = inside.sum(axis=-1)
            shares[..., members] = inside / np.where(total > 0, total, 1)[..., None]
            if group != TOP:
                own = shares[..., group]
                shares[..., group] = np.where(np.isnan(own) | (total == 0), total, own)
        for group, members in reversed(self.members.items()):
            if group != TOP:
                shares[..., members] *= shares[..., [group]]
        return shares[..., : self.p]

    def weights(self, own: Floats) -> Floats:
        """Each criterion's share of the whole, from its `own` weight and its groups'."""
        node_weights = np.empty((*own.shape[:-1], len(self.names)))
        node_weights[..., : self.p] = own
        node_weights[..., self.p :] = self.stated[self.p :]
        return self.pass_down(node_weights)

    def totals(self, weights: Floats) -> Floats:
        """Each node's share of the whole, from the criteria's."""
        totals = np.empty((*weights.shape[:-1], len(self.names)))
        totals[..., : self.p] = weights
        for group, members in self.members.items():
            if group != TOP:
                totals[..., group] = totals[..., members].sum(axis=-1)
        return totals

    def shares(self, weights: Floats) -> Floats:
        """Each node's share among its siblings, from the criteria's shares of the whole."""
        totals = self.totals(weights)
        whole = weights.sum(axis=-1, keepdims=True)
        above = np.concatenate([totals, whole], axis=-1)[..., self.parents]
        return np.asarray(totals / np.where(above > 0, above, 1))

    def weights_by_object(self, weights: Floats, gaps: Booleans) -> Floats:
        """Each object's weights, rescaled at every level over the members that it has."""
        shares = np.tile(self.shares(weights), (len(gaps), 1))
        shares[:, : self.p][gaps] = 0
        return self.pass_down(shares)


def tree_of(criteria: Sequence[Leaf], groups: Sequence[Branch]) -> Tree:
    """The tree of the criteria, with only those groups that hold one of them."""
    parent_of = {group.name: group.parent for group in groups}
    depths: dict[str | None, int] = {None: 0}
    for criterion in criteria:
        path, name = [], criterion.group
        while name is not None and name not in depths:
            path.append(name)
            name = parent_of[name]
        for depth, step in enumerate(reversed(path), depths[name] + 1):
            depths[step] = depth
    held = [group for group in groups if group.name in depths]
    held.sort(key=lambda group: -depths[group.name])
    node_of: dict[str | None, int] = {None: TOP}
    node_of |= {group.name: node for node, group in enumerate(held, len(criteria))}
    parents = [each.group for each in criteria] + [group.parent for group in held]
    nodes: list[Leaf | Branch] = [*criteria, *held]
    geometric = np.zeros(len(nodes), dtype=bool)
    geometric[len(criteria) :] = [group.aggregation == "geometric" for group in held]
    return Tree(
        names=tuple(node.name for node in nodes),
        p=len(criteria),
        parents=np.array([node_of[name] for name in parents]),
        stated=np.array([node.weight for node in nodes], dtype=float),
        geometric=geometric,
    )


def aggregate(
    tree: Tree, table: Floats, weights: Floats, gaps: Booleans | None = None
) -> tuple[Floats, dict[str, Floats]]:
    """The index of each row of a scaled `table`, and each group's sub-index by name.

    `weights` are the criteria's shares of the whole: p of them give n scores, and k x p give k x n.
    Where `gaps` is true the member is left out, and its siblings share its weight; a row that lacks
    a whole group has NaN there. A row gives the same bits alone or among others.
    """
    totals = tree.totals(weights)[..., None]
    partial = gaps is not None or not weights.all()
    if gaps is not None:
        table = np.where(gaps, np.nan, table)
    scores = dict(enumerate(table.T))
    for group, members in tree.members.items():
        geometric = group != TOP and bool(tree.geometric[group])
        if geometric:
            _refuse_negative(tree, group, scores)
        values = [scores[node] for node in members]
        parts = [totals[..., node, :] for node in members]
        if partial:
            parts = [part * ~np.isnan(each) for part, each in zip(parts, values, strict=True)]
            values = [np.nan_to_num(each) for each in values]
        scores[group] = _mean(values, parts, geometric)
    return scores[TOP], {name: scores[node] for node, name in enumerate(tree.groups, tree.p)}


def _mean(values: list[Floats], weights: list[Floats], geometric: bool) -> Floats:
    total = sum(weights[1:], weights[0])
    total = np.where(total > 0, total, np.nan)
    mean = np.where(np.isnan(total), np.nan, 1.0 if geometric else 0.0)
    for each, weight in zip(values, weights, strict=True):
        share = weight / total
        mean = mean * each**share if geometric else mean + each * share
    return np.asarray(mean)


def _refuse_negative(tree: Tree, group: int, scores: dict[int, Floats]) -> None:
    for node in tree.members[group]:
        if (scores[node] < 0).any():
            raise NotApplicable(
                f"The geometric group '{tree.names[group]}' needs values of 0 or more, and its"
                f" member '{tree.names[node]}' is scaled down to {np.nanmin(scores[node]):.3g}."
                " Choose the scaling 'minmax'."
            )
