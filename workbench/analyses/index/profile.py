"""One object down the tree of an index, beside the median of its peers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.analyses.index.tree import index_tree
from workbench.core.comparison import Comparison, whole_numbers
from workbench.kernels.ranks import rank_scores


@dataclass(frozen=True, eq=False)
class PillarProfile:
    """nodes  the index, then each group before its members: name, depth, is_group, weight, score,
           rank, the peers' median, low and high, and for a criterion its value and the peers' value
    peers  how many objects the medians are of, this one included
    kind   the peers' value in the column `index.peers`, or None if all objects are its peers
    """

    nodes: pd.DataFrame
    peers: int
    kind: str | None


def profile(result: Comparison, label: object) -> PillarProfile:
    top, problem = index_tree(result), result.problem
    own = result.position(label)
    alike, kind = _peers_of(result, own)
    steps = [(top, 0), *((member, depth) for member, _, depth in top.descent())]
    scores = np.array([node.scores for node, _ in steps])
    peers = pd.DataFrame(scores[:, alike].T)
    cells = pd.DataFrame(problem.raw, columns=problem.criteria)
    criteria = [None if node.members else node.name for node, _ in steps]
    nodes = pd.DataFrame(
        {
            "name": [node.name for node, _ in steps],
            "depth": [depth for _, depth in steps],
            "is_group": [bool(node.members) for node, _ in steps],
            "weight": [node.weight for node, _ in steps],
            "score": scores[:, own],
            "rank": whole_numbers(rank_scores(scores)[0][:, own]),
            "median": peers.median(),
            "low": peers.min(),
            "high": peers.max(),
            "value": cells.iloc[own].reindex(criteria).to_numpy(),
            "median_value": cells[alike].median().reindex(criteria).to_numpy(),
        }
    )
    return PillarProfile(nodes, int(alike.sum()), kind)


def _peers_of(result: Comparison, own: int) -> tuple[np.ndarray, str | None]:
    """An object that has no value in the column, or is alone of its kind, is compared with all."""
    column = result.study.index and result.study.index.peers
    if column:
        kinds = result.table.categories(column)[result.rows]
        alike = kinds.codes == kinds.codes[own]
        if kinds.codes[own] >= 0 and alike.sum() > 1:
            return alike, str(kinds[own])
    return np.ones(result.problem.n, dtype=bool), None


def peer_columns(result: Comparison) -> list[str]:
    """The columns that could say who is alike: no criteria, and with values that objects share."""
    table = result.table
    criteria = {each.name for each in result.study.criteria}
    others = [name for name in (*table.names, *table.frame) if name not in criteria]
    kinds = {name: table.column(name).iloc[result.rows].nunique() for name in others}
    return [name for name, number in kinds.items() if 1 < number <= result.problem.n / 2]
