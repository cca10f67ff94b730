"""A decision: who is selected or in which band, and which cases a committee should discuss."""

import pandas as pd

from workbench.analyses.decision.deciding import (
    UNASKED_SECONDS,
    Decided,
    decide,
    decision_columns,
    seconds_for_chances,
)
from workbench.analyses.decision.terms import (
    NO_BAND,
    NOT_ADMITTED,
    NOT_SELECTED,
    SELECTED,
    TIED,
    UNDECIDED,
    UNRANKED,
)
from workbench.analyses.explain.requirements import in_words, reasons_in_words, requirement_in
from workbench.analyses.ranking.contenders import contenders
from workbench.core.comparison import Comparison, whole_numbers
from workbench.core.ranking import CONSENSUS
from workbench.messages.wording import count, listing
from workbench.study.decision import Decision
from workbench.views.blocks import SHARED_MARK, Block, Chart, Grid, Text, View, distinct
from workbench.views.drawing import charts_of
from workbench.views.numbers import plain_value, writer_for
from workbench.views.phrases import object_names, percent

charts = charts_of("decision")

CHARTED = 20
NAMED = 5  # objects in a sentence
FIRM = 0.9  # an outcome that holds in a smaller share of the draws is worth a discussion


def decision_view(decided: Decided, focus: object = None) -> View:
    blocks: list[Block] = [Text(rule_in_words(decided.comparison, decided.settings), "aside")]
    if sentence := close_cases(decided):
        blocks.append(Text(sentence))
    blocks += [decision_grid(decided), decision_chart(decided, CHARTED, focus)]
    return View("Decision", decision_finding(decided), blocks)


def outcomes_by_group(result: Comparison) -> View:
    """The study's decision in every group, as one table without the chances."""
    settings, by = result.settled.decision or Decision(), str(result.settled.objects.by)
    columns = decision_columns(result)
    group = distinct(["Object", "Rank", "Score", "Outcome", "Why", by])[-1]
    table = pd.DataFrame(
        {
            group: result.table.categories(by)[result.kept],
            "Rank": whole_numbers(result.column(settings.ranking, "ranks")),
            "Score": result.column(settings.ranking, "scores"),
            "Outcome": columns["outcome"],
            "Why": reasons_in_words(columns["outcome_reason"], result.settled),
        },
        result.objects,
    ).sort_values([group, "Rank"], kind="stable")
    sizes = table["Outcome"].value_counts(sort=False)
    outcomes = listing([f"{size:,} {outcome}" for outcome, size in sizes.items()], 12, False)
    finding = f"Decided within each of {count(len(result.groups), 'group')} by {by}: {outcomes}."
    grid = Grid("Outcomes", table.rename_axis("Object"), ranks=["Rank"], within=group)
    return View("Decision", finding, [Text(rule_in_words(result, settings), "aside"), grid])


def decision_finding(decided: Decided) -> str:
    sentences = [_bands_finding(decided) if decided.settings.bands else _selected_finding(decided)]
    outcomes = decided.summary["outcome"]
    if refused := int((outcomes == NOT_ADMITTED).sum()):
        verb = "is" if refused == 1 else "are"
        sentences.append(f"{refused:,} of the {len(outcomes):,} {verb} not admitted.")
    if unranked := int((outcomes == UNRANKED).sum()):
        sentences.append(f"{unranked:,} could not be ranked, and took no part.")
        is_main = decided.settings.ranking in (CONSENSUS, decided.comparison.official)
        if is_main and len(could := contenders(decided.comparison)):
            names = _names(decided, could, opening=False)
            sentences.append(f"But for missing values, {names} could have come first.")
    return " ".join(sentences)


def _selected_finding(decided: Decided) -> str:
    selected, tied = decided.having(SELECTED), decided.having(TIED)
    sentences = []
    if len(selected) == 1:
        sentences.append(f"{_names(decided, selected)} is selected{_lead(decided, selected[0])}.")
    elif 1 < len(selected) <= NAMED:
        sentences.append(f"{_names(decided, selected)} are selected.")
    elif len(selected):
        leaders = _names(decided, selected[:3], opening=False)
        sentences.append(
            f"{len(selected):,} of {len(decided.order):,} are selected, led by {leaders}."
        )
    elif not len(tied):
        best = decided.order[:1]
        sentences.append(
            f"Nothing is selected. The best is {_names(decided, best, opening=False)}"
            f"{_with_score(decided, best[0])}: {decided.summary['reason'].loc[best[0]]}."
        )
    if len(selected) and decided.settings.budget:
        spent = [
            f"{plain_value(decided.costs[column].loc[selected].sum())} of {plain_value(amount)}"
            f" ({decided.comparison.study.label_of(column)})"
            for column, amount in decided.settings.budget.items()
        ]
        sentences.append(f"That spends {listing(spent, quote=False)}.")
    if len(tied):
        sentences.append(
            f"{_names(decided, tied)} tie at the line, and cannot all be selected: that is still"
            " to be decided."
        )
    elif len(selected) and (broken := decided.summary["reason"].loc[selected[-1]]):
        sentences.append(f"At the line, {broken}.")
    if waiting := len(decided.having(UNDECIDED)):
        sentences.append(f"The outcome of {waiting:,} more depends on it.")
    return " ".join(sentences)


def _lead(decided: Decided, winner: object) -> str:
    """The only selected object's score, against the runner-up's."""
    if winner != decided.order[0] or len(decided.order) < 2:
        return _with_score(decided, winner)
    second = decided.order[1:2]
    if not decided.measures:
        return f", and the next is {_names(decided, second, opening=False)}"
    return (
        f"{_with_score(decided, winner)} against {_score_text(decided, second[0])} for"
        f" {_names(decided, second, opening=False)}"
    )


def _with_score(decided: Decided, label: object) -> str:
    return f", with a score of {_score_text(decided, label)}" if decided.measures else ""


def _score_text(decided: Decided, label: object) -> str:
    scores = decided.summary["score"]
    return writer_for(scores)(scores.loc[label])


def _bands_finding(decided: Decided) -> str:
    top, *lower = decided.chances.columns
    members = decided.having(top)
    if not len(members):
        best = _score_text(decided, decided.order[0])
        opening = f"Nothing is in “{top}”, since the best score is {best}."
    elif len(members) <= NAMED:
        opening = f"{_names(decided, members)} {'is' if len(members) == 1 else 'are'} in “{top}”."
    else:
        leaders = _names(decided, members[:3], opening=False)
        opening = f"{len(members):,} of {len(decided.order):,} are in “{top}”, led by {leaders}."
    others = [
        f"{size:,} in no band" if band == NO_BAND else f"{size:,} in “{band}”"
        for band in lower
        if (size := len(decided.having(band)))
    ]
    return f"{opening} That leaves {listing(others, 12, False)}." if others else opening


def rule_in_words(result: Comparison, settings: Decision) -> str:
    label_of = result.study.label_of
    by = "" if settings.ranking == CONSENSUS else f", by {result.name_of(settings.ranking)}"
    if settings.bands:
        ordered = sorted(settings.bands.items(), key=lambda band: -band[1])
        bands = [f"“{name}” from {least:g}" for name, least in ordered]
        sentences = [f"The bands of the score are {listing(bands, 12, False)}{by}."]
    elif settings.budget:
        limits = [
            f"{plain_value(most)} ({label_of(name)})" for name, most in settings.budget.items()
        ]
        within = f"a budget of {listing(limits, quote=False)}"
        if settings.places:
            within += f" and {count(settings.places, 'place')}"
        sentences = [f"The rule selects down the list{by}, within {within}."]
    elif settings.places:
        best = "object" if settings.places == 1 else f"{settings.places:,} objects"
        sentences = [f"The rule selects the best {best}{by}."]
    else:
        sentences = [f"The rule selects every object that scores enough{by}."]
    if result.groups:
        sentences.append("That is done in each group.")
    if settings.pass_over:
        sentences.append("One that the budget cannot afford is passed over.")
    elif settings.budget:
        sentences.append("The list stops at the first that the budget cannot afford.")
    if settings.minimum is not None:
        sentences.append(f"The minimum score is {settings.minimum:g}.")
    if settings.tie_break:
        names = ", then ".join(map(label_of, settings.tie_break))
        sentences.append(f"Ties are broken on {names}.")
    return " ".join(sentences)


def close_cases(decided: Decided, *further: Decided) -> str:
    """Which outcomes other weights would change, in any `further` groups too; or why not known."""
    if not decided.draws:
        return decided.drawn
    groups = [decided, *further]
    lowest = min(each.summary["chance"].loc[each.order].min() for each in groups)
    close = [
        (each, label, firmness)
        for each in groups
        for label, firmness in _firmness(each).items()
        if firmness < FIRM
    ]
    close.sort(key=lambda case: case[2])
    trials = f"{decided.draws:,} trials with {decided.drawn}"
    if lowest == 1:
        return f"No outcome changed in {trials}."
    if not close:
        return f"Every outcome held in at least {int(100 * lowest)}% of {trials}."
    cases = [_close_case(each, label) for each, label, _ in close[:NAMED]]
    if len(close) > NAMED:
        cases.append(f"{len(close) - NAMED:,} more")
    return f"Worth discussing, after {trials}: {listing(cases, NAMED + 1, False)}."


def close_cases_by_group(result: Comparison) -> str:
    """Those of all groups together. Empty unless each group gets the same trials, and quickly."""
    key, groups = (result.settled.decision or Decision()).ranking, result.groups.values()
    if sum(seconds_for_chances(group, key) for group in groups) > UNASKED_SECONDS:
        return ""
    decided = [decide(group) for group in groups]
    return close_cases(*decided) if len({(each.draws, each.drawn) for each in decided}) == 1 else ""


def _firmness(decided: Decided) -> pd.Series:
    """Each ranked object's chance. Waiting on another's tie does not make a case close."""
    chances = decided.summary["chance"].loc[decided.order]
    if decided.settings.bands:
        return chances
    left_out = decided.summary["outcome"].loc[decided.order].isin([NOT_SELECTED, UNDECIDED])
    return chances.mask(left_out, 1 - decided.chances[SELECTED] - decided.chances[TIED])


def _close_case(decided: Decided, label: object) -> str:
    name = _names(decided, pd.Index([label]), opening=False)
    if decided.settings.bands:
        band, chance = decided.summary.loc[label, ["outcome", "chance"]]
        return f"{name} (in “{band}” in {percent(chance)} of them)"
    return f"{name} (selected in {percent(decided.chances[SELECTED].loc[label])})"


def decision_grid(decided: Decided) -> Grid:
    others = decided.summary.index.difference(decided.order, sort=False)
    summary = decided.summary.loc[decided.order.append(others)]
    columns = [(name.capitalize(), summary[name]) for name in ("rank", "score", "outcome")]
    caption = ""
    if decided.draws:
        columns.append(("Chance", summary["chance"]))
        caption = "The chance is the share of the trials in which the object has this outcome."
    label_of = decided.comparison.study.label_of
    columns += [(label_of(name), costs) for name, costs in decided.costs.items()]
    if (summary["reason"] != "").any():
        columns.append(("Why", reasons_in_words(summary["reason"], decided.comparison.settled)))
    names = distinct(["Object", *(name for name, _ in columns)])[1:]
    frame = pd.DataFrame(
        {name: cells for name, (_, cells) in zip(names, columns, strict=True)}, summary.index
    )
    shares = ["Chance"] if decided.draws else []
    return Grid("Outcomes", frame.rename_axis("Object"), caption, shares, ranks=["Rank"])


def refusals(decided: Decided) -> str:
    """Who is not admitted, by the requirement that stopped them. Empty if all are admitted."""
    study = decided.comparison.settled
    reasons = decided.summary["reason"][decided.summary["outcome"] == NOT_ADMITTED]
    stopped_by = {each: requirement_in(each, study) for each in reasons.unique()}
    requirements = reasons.map(stopped_by).dropna()
    return " ".join(
        f"Not admitted under “{in_words(each, study)}”:"
        f" {_names(decided, requirements.index[requirements == each], opening=False)}."
        for each in requirements.unique()
    )


def decision_chart(decided: Decided, most: int, focus: object = None) -> Chart:
    """The `most` objects nearest to the line, or the leaders if they reach it."""
    summary = decided.summary.loc[decided.order]
    line = int((summary["outcome"] != summary["outcome"].iloc[0]).to_numpy().argmax())
    start = 0 if line < most else min(line - most // 2, len(summary) - most)
    shown = summary.iloc[start : start + most]
    shown = shown.assign(label=ranked_labels(shown["rank"], summary["rank"]))
    caption = ""
    if len(shown) < len(summary):
        caption = f"Places {start + 1:,} to {start + len(shown):,} of {len(summary):,}. "
    if not decided.measures:
        caption += "This score only sums up an order: its gaps are not differences in merit."
    lines = dict(decided.settings.bands)
    if decided.settings.minimum is not None:
        lines["minimum"] = decided.settings.minimum
    outcomes = list(decided.chances.columns)
    return Chart(
        "Scores and outcomes",
        lambda: charts.score_bars(shown, outcomes, lines, focus),
        caption.strip(),
    )


def ranked_labels(ranks: pd.Series, all_ranks: pd.Series) -> list[str]:
    """Names after their ranks, as in "=3. Acme"."""
    shared = all_ranks.duplicated(keep=False).loc[ranks.index]
    return [
        f"{SHARED_MARK if tied else ''}{rank:,}. {name}"
        for name, rank, tied in zip(ranks.index, ranks, shared, strict=True)
    ]


def _names(decided: Decided, labels: pd.Index, opening: bool = True) -> str:
    names = object_names(decided.comparison, labels, NAMED)
    numbered = pd.api.types.is_integer_dtype(decided.comparison.objects)
    return names.capitalize() if opening and numbered else names
