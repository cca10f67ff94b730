"""Outside rankings, for a reader."""

from workbench.analyses.agreement.view import dispute_view
from workbench.analyses.experts.references import OutsideRanking, outside_rankings
from workbench.analyses.relevance.view import response_view
from workbench.core.comparison import Comparison
from workbench.core.ranking import CONSENSUS
from workbench.messages.notes import Note
from workbench.views.blocks import Block, Chart, Grid, Text, View
from workbench.views.drawing import forms
from workbench.views.phrases import names


def reference_views(result: Comparison, focus: object = None) -> list[View]:
    return [_view(result, each, focus) for each in outside_rankings(result)]


def _view(result: Comparison, outside: OutsideRanking, focus: object) -> View:
    name = result.ranking(outside.key).title
    title = f"Outside ranking: {name}"
    if not outside.separates:
        finding = f"{name} does not separate the ranked objects, so there is nothing to compare."
        return View(title, finding)
    blocks: list[Block] = []
    if outside.runs_backwards:
        other_way = "higher is better, as in a score"
        if result.settled.references[name] == "max":
            other_way = "lower is better, as in a rank"
        text = f"{name} runs against the consensus. If {other_way}, turn its direction round."
        blocks.append(Text(Note(text, "references", "warning", ["references"]), "warning"))
    drivers = response_view(outside.drivers, outside.key)
    blocks += drivers.blocks
    finding = drivers.finding
    if CONSENSUS in outside.agreement:
        finding += f" {_agreement_sentence(result, outside)}"
    if len(outside.agreement):
        blocks += _agreement(result, outside, name)
        blocks += dispute_view(result, outside.key, CONSENSUS, focus).grids
    return View(title, finding, blocks)


def _agreement_sentence(result: Comparison, outside: OutsideRanking) -> str:
    ours = result.name_of(CONSENSUS) if result.official else "the consensus"
    sentence = f"Its rank correlation with {ours} is {outside.agreement[CONSENSUS]:z.3f}"
    if outside.closest is None:
        return f"{sentence}."
    closest = f"{result.name_of(outside.closest)} comes closest"
    return f"{sentence}, and {closest} ({outside.agreement[outside.closest]:z.3f})."


def _agreement(result: Comparison, outside: OutsideRanking, name: str) -> list[Block]:
    agreement = outside.agreement
    if result.official:  # the consensus would only repeat that method
        agreement = agreement.drop(CONSENSUS, errors="ignore")
    drawn = agreement.rename(result.name_of)
    table = agreement.rename("Spearman").rename_axis("Ranking").to_frame()
    ours = result.name_of(CONSENSUS)
    title, axis = f"Agreement of {name} with each ranking", "Spearman's rank correlation"
    meaning = "1 is the same order, 0 no relation, -1 the reverse."
    return [
        Chart(title, lambda: forms.bars(drawn, axis, ours, ".3f"), meaning),
        Grid(title, table, names=names(result)),
    ]
