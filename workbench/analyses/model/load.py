"""Reading a model from its file, or from the study that holds it."""

import json
from collections.abc import Mapping
from pathlib import Path

from workbench.analyses.model.format_1 import upgraded_index
from workbench.analyses.model.index_model import IndexModel
from workbench.analyses.scorecard.card import ScorecardModel
from workbench.files import read_settings
from workbench.messages.errors import StudyError
from workbench.study.file import load_study
from workbench.study.model import HeldModel
from workbench.study.study import Study

FORMATS = (1, 2)


def load_model(source: str | Path | bytes) -> IndexModel | ScorecardModel:
    """Read a model file of this or an earlier format.

    Args:
        source: The file's path, or its bytes.

    Returns:
        The index or the scorecard that it holds.

    >>> import workbench as wb
    >>> saved = wb.fit_model(wb.compare("strijov")).to_bytes()
    >>> load_model(saved).weights.round(2).tolist()
    [0.72, 0.69]
    """
    owner = "The model" if isinstance(source, bytes) else str(source)
    return _model_of(read_settings(source, "model"), owner)


def model_and_limits(path: Path) -> tuple[IndexModel | ScorecardModel, HeldModel | None]:
    """The model in a model file; or in a study file, with that study's drift limits."""
    if path.suffix.lower() != ".toml":
        return load_model(path), None
    study = load_study(path)
    model = held_model(study)
    if model is None:
        raise StudyError(f"The study {path} holds no fixed model.")
    return model, study.model


def held_model(study: Study) -> IndexModel | ScorecardModel | None:
    if study.model is None or study.model.fixed is None:
        return None
    return _model_of(study.model.fixed, "The study's model")


def _model_of(text: str, owner: str) -> IndexModel | ScorecardModel:
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise StudyError(f"{owner} is not valid JSON: {error}.") from None
    if not isinstance(content, Mapping) or not {"format", "kind"} <= content.keys():
        raise StudyError(f"{owner} is no model file: it lacks 'format' or 'kind'.")
    if content["format"] not in FORMATS:
        raise StudyError(
            f"{owner} has format {content['format']!r}; this version reads up to {FORMATS[-1]}."
        )
    if content["kind"] == "scorecard":
        return ScorecardModel.parse(content, owner)
    if content["format"] == 1:
        content = upgraded_index(content, owner)
    return IndexModel.parse(content, owner)
