"""The methods of a study in one paragraph that can go into a paper, with its references."""

from workbench.analyses.decision.view import rule_in_words
from workbench.analyses.report import prose
from workbench.analyses.significance.differences import Differences, significance
from workbench.analyses.significance.view import how_tested, is_called_for
from workbench.core.comparison import Comparison
from workbench.messages.errors import PluginError, WorkbenchError
from workbench.messages.references import Reference
from workbench.views.blocks import Block, Text, View

HOLM = Reference(
    ["Holm, S."],
    1979,
    "A simple sequentially rejective multiple test procedure",
    "Scandinavian Journal of Statistics",
    "6",
    "65-70",
)
DEMSAR = Reference(
    ["Demšar, J."],
    2006,
    "Statistical comparisons of classifiers over multiple data sets",
    "Journal of Machine Learning Research",
    "7",
    "1-30",
)


def methods_view(result: Comparison) -> View:
    tested = _tested(result)
    blocks: list[Block] = []
    if references := _references(result, tested):
        blocks = [Text("References", "heading"), *(Text(each, "aside") for each in references)]
    return View("Methods", _paragraph(result, tested), blocks)


def references_of(result: Comparison) -> list[str]:
    return _references(result, _tested(result))


def _tested(result: Comparison) -> Differences | None:
    """The test of differences that the report holds, if any. Its own section says why it failed."""
    is_usual = result.settled.significance or result.settled.shape.repeat
    if result.groups or not (is_usual and is_called_for(result)):
        return None
    try:
        return significance(result)
    except PluginError:
        raise
    except WorkbenchError:
        return None


def _paragraph(result: Comparison, tested: Differences | None) -> str:
    stages = (
        prose.repeats,
        prose.objects,
        prose.criteria,
        prose.senses,
        prose.gaps_and_outliers,
        prose.weighting,
        prose.methods,
    )
    sentences, study = [stage(result) for stage in stages], result.study
    if tested:
        cited = "; ".join(map(prose.in_brackets, _sources_of(tested)))
        sentences.append(f"Differences were tested for significance ({cited}).")
        sentences.append(how_tested(tested))
    if study.decision:
        sentences.append(rule_in_words(result, study.decision))
    assert study.provenance is not None
    sentences.append(f"The work was done with Ranking Workbench {study.provenance.version}.")
    return " ".join(filter(None, sentences))


def _sources_of(tested: Differences) -> list[Reference]:
    return [DEMSAR, HOLM] if tested.over == "criteria" else [HOLM]


def _references(result: Comparison, tested: Differences | None) -> list[str]:
    references = {each for method in prose.methods_run(result) for each in method.references}
    return sorted(references.union(_sources_of(tested) if tested else ()))
