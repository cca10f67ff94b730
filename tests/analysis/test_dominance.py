import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.analyses.pareto.dominance import hasse_diagram, relatives


@pytest.mark.parametrize(("n", "whole"), [(12, True), (400, False)])
def test_every_edge_of_the_hasse_diagram_is_a_cover(n, whole):
    values = np.random.default_rng(n).integers(0, 9, (n, 3))
    result = wb.compare(pd.DataFrame(values), maximize="*", methods="pareto")
    beats = (values[:, None] >= values).all(axis=2) & (values[:, None] > values).any(axis=2)
    covers = beats & ~(beats.astype(int) @ beats.astype(int)).astype(bool)
    diagram = hasse_diagram(result, 3)
    first = {node: labels[0] for node, labels in diagram.graph.nodes(data="labels")}
    drawn = {(first[a], first[b]) for a, b in diagram.graph.edges}
    assert diagram.whole == whole
    assert (
        drawn == {(a, b) for a in first.values() for b in first.values() if covers[a, b]} != set()
    )
    above, below = relatives(result, 3)
    assert (list(above), list(below)) == (
        list(np.flatnonzero(beats[:, 3])),
        list(np.flatnonzero(beats[3])),
    )
