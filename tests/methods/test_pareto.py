import pandas as pd

import workbench as wb


def test_layers_follow_directions_and_keep_identical_objects_together():
    frame = pd.DataFrame({"gain": [3, 1, 2, 2, 1], "cost": [2, 1, 3, 3, 4]}, index=list("vwxyz"))
    result = wb.compare(frame, maximize=["gain"], minimize=["cost"], methods=["pareto"])
    details = result.details["pareto"]
    assert details.layer.to_dict() == {"v": 1, "w": 1, "x": 2, "y": 2, "z": 3}
    assert details.sizes.to_dict() == {1: 2, 2: 2, 3: 1}
    assert result.scores["pareto"].tolist() == [3, 3, 2, 2, 1]
    assert not any("cannot separate" in str(note) for note in result.notes)


def test_one_layer_is_explained(shared):
    result = wb.compare(shared / "data/ssi_2016.csv", maximize=["*"], methods=["pareto"])
    assert set(result.ranks["pareto"]) == {1}
    assert any("cannot separate the 154 objects" in str(note) for note in result.notes)
