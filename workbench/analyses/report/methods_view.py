"""The methods of a study in one paragraph that can go into a paper, with its references."""

from workbench.analyses.decision.view import rule_in_words
from workbench.analyses.report import prose
from workbench.core.comparison import Comparison
from workbench.views.blocks import Block, Text, View


def methods_view(result: Comparison) -> View:
    blocks: list[Block] = []
    if references := references_of(result):
        blocks = [Text("References", "heading"), *(Text(each, "aside") for each in references)]
    return View("Methods", methods_paragraph(result), blocks)


def methods_paragraph(result: Comparison) -> str:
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
    if study.decision:
        sentences.append(rule_in_words(result, study.decision))
    assert study.provenance is not None
    sentences.append(f"The work was done with Ranking Workbench {study.provenance.version}.")
    return " ".join(filter(None, sentences))


def references_of(result: Comparison) -> list[str]:
    return sorted({each for method in prose.methods_run(result) for each in method.references})
