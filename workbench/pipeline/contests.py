"""Ranking a selection: all its objects against each other, or each group's among themselves."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace

import numpy as np

from workbench.arrays import Integers
from workbench.core.comparison import Comparison, Contest
from workbench.core.prepared import Prepared
from workbench.core.problem import Problem
from workbench.core.ranking import Ranking
from workbench.core.selection import Selection
from workbench.core.shaped import Shaped
from workbench.kernels.executor import one_blas_thread, report, running
from workbench.messages.errors import NotApplicable, NothingToRank
from workbench.messages.notes import Note, as_note
from workbench.messages.wording import count, listing
from workbench.pipeline.consensus import form_consensus, refuse_rule_early
from workbench.pipeline.fit.prepare import prepare
from workbench.pipeline.long_work import FEW_OBJECTS, refuse_long_ranking, say_if_long
from workbench.pipeline.rank import Cache, run_methods
from workbench.pipeline.references import reference_rankings
from workbench.study.study import Study
from workbench.tables.table import Table

# Functions that give rankings which are compared with the methods but never vote, with notes.
# The last argument has the rows that they may learn from: those of all periods.
Outside = Sequence[Callable[[Table, Prepared, Study, Integers], list[tuple[Ranking, list[str]]]]]
GROUPS = "Ranking the groups"


@dataclass(frozen=True, eq=False)
class Run:
    """What all contests of one comparison share. `study` is run, and `to_save` goes on results."""

    source: Table
    shaped: Shaped
    study: Study
    to_save: Study
    cache: Cache = None
    outside: Outside = ()

    def prepare(self, selection: Selection) -> Prepared:
        table, rows = self.shaped.table, selection.admitted
        if self.study.objects.by and self.shaped.long_columns:
            return prepare(table, self._without_foreign_criteria(rows), rows)
        return prepare(table, self.study, rows)

    def _without_foreign_criteria(self, rows: Integers) -> Study:
        """In a long table, each group may have been measured on criteria of its own."""
        columns = list(self.shaped.long_columns)
        empty = self.shaped.table.frame[columns].iloc[rows].isna().all()
        own = [each for each in self.study.criteria if not empty.get(each.name, False)]
        return self.study.changed(criteria=own or self.study.criteria)

    def only(self, name: str) -> "Run":
        """The run whose saved study replays one group or period."""
        objects = self.to_save.objects.model_copy(update={"only": name})
        return replace(self, to_save=self.to_save.model_copy(update={"objects": objects}))


def rank_selection(run: Run, selection: Selection) -> Comparison:
    objects = run.study.objects
    if objects.by and objects.only is None:
        return _rank_groups(run, selection)
    prepared = run.prepare(selection)
    announce(run, prepared.problem, [prepared.problem.n])
    return rank_contest(run, selection, prepared)


def announce(run: Run, largest: Problem, sizes: Sequence[int]) -> None:
    """Refuse work that is too long, and say so if it is merely long."""
    seconds = refuse_long_ranking(largest, run.study, sizes)
    if seconds > 1:
        refuse_rule_early(largest, run.study, run.cache)
    say_if_long("Ranking", seconds)


def rank_contest(
    run: Run, selection: Selection, prepared: Prepared, pooled: Prepared | None = None
) -> Comparison:
    problem, study, table = prepared.problem, run.study, run.shaped.table
    outside = reference_rankings(table, prepared.rows, study)
    for rankings_of in run.outside:
        outside += rankings_of(table, prepared, study, (pooled or prepared).readings.rows)
    done = run_methods(problem, study, study.methods.run, run.cache)
    rankings, consensus, consensus_notes = form_consensus(done.rankings, problem, study)
    notes = [*prepared.notes, *done.notes, *consensus_notes]
    for ranking, its_notes in outside:
        rankings[ranking.key] = ranking
        notes += its_notes
    return Comparison(
        source=run.source,
        shaped=run.shaped,
        settled=run.to_save,
        selection=selection,
        contests=(Contest(prepared, rankings, consensus),),
        notes=[as_note(each) for each in notes],
        skipped=done.skipped,
        failed=done.failed,
        pooled=pooled,
    )


def rank_each(
    selection: Selection, rank: Callable[[str, Selection], Comparison]
) -> tuple[dict[str, Comparison], list[Note]]:
    """The groups that can be ranked, and their notes, each said once with the groups it is for."""
    ranked = {}
    groups_by_note: dict[Note, list[str]] = defaultdict(list)
    for done, (name, members) in enumerate(selection.groups.items()):
        report(GROUPS, done, len(selection.groups))
        quick = len(members.kept) <= FEW_OBJECTS
        try:
            with running(progress=lambda *_: None) if quick else nullcontext():
                ranked[name] = rank(name, members)
        except (NothingToRank, NotApplicable) as error:
            note = Note(f"Nothing is ranked. {error.text}", "groups", "warning", error.settings)
            groups_by_note[note].append(name)
        else:
            for each in ranked[name].notes:
                groups_by_note[as_note(each)].append(name)
    report(GROUPS, len(selection.groups), len(selection.groups))
    notes = []
    for note, names in groups_by_note.items():
        everywhere = len(names) == len(selection.groups) > 1
        notes.append(note if everywhere else note.within(f"In {listing(names)}: "))
    return ranked, notes


def _rank_groups(run: Run, selection: Selection) -> Comparison:
    by = run.study.objects.by
    sizes = [len(members.admitted) for members in selection.groups.values()]
    if sum(sizes) > FEW_OBJECTS:
        largest = list(selection.groups.values())[int(np.argmax(sizes))]
        with suppress(NothingToRank, NotApplicable):  # said later, with the group's name
            announce(run, run.prepare(largest).problem, sizes)

    def rank(name: str, members: Selection) -> Comparison:
        return rank_contest(run.only(name), members, run.prepare(members))

    with one_blas_thread():  # once, since setting it takes as long as a small group's method
        groups, notes = rank_each(selection, rank)
    if not groups:
        raise NothingToRank(" ".join([f"No group of '{by}' can be ranked.", *notes[:1]]))
    overview = f"Ranks and scales hold within each '{by}': {count(len(groups), 'group')}."
    return Comparison(
        source=run.source,
        shaped=run.shaped,
        settled=run.to_save,
        selection=_refusing_groups(selection, [n for n in selection.groups if n not in groups]),
        contests=tuple(each.contests[0] for each in groups.values()),
        notes=[Note(overview, "groups"), *notes],
        skipped={key: why for each in groups.values() for key, why in each.skipped.items()},
        failed={key: why for each in groups.values() for key, why in each.failed.items()},
        groups=groups,
    )


def _refusing_groups(selection: Selection, names: Sequence[str]) -> Selection:
    if not names:
        return selection
    rows = [selection.groups[name].admitted for name in names]
    reasons = np.array([f"its group '{name}' cannot be ranked" for name in names], dtype=object)
    return selection.refusing(np.concatenate(rows), np.repeat(reasons, list(map(len, rows))))
