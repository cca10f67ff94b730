"""Which settings name a column, a criterion, an object or a method; and changing them all at once.

Nothing here lists the settings: each says what it names by its type, from `names`.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, combinations, pairwise
from typing import Any, Literal, NamedTuple, get_args, get_type_hints

from workbench.expressions import ExpressionError, names_in, with_name_changed
from workbench.messages.errors import StudyError
from workbench.messages.notes import Note
from workbench.study.base import Section
from workbench.study.gaps import OVER_TIME, gap_changes
from workbench.study.names import Kind, Refers
from workbench.study.study import Study

Named = Literal["column", "criterion", "object", "method"]
REFERENCE = "ref:"  # before a column's name, the key of that column as a ranking
_GONE: Any = object()


class _Marks(NamedTuple):
    """What a setting's text names, and what its keys do, from the outermost mapping inwards."""

    text: Kind | None
    keys: tuple[Kind, ...]


def mentions(study: Study, kind: Named) -> list[str]:
    """Every name of this kind that the study uses. Columns include criteria, but not groups."""
    found: dict[str, None] = {}

    def collect(text: str, its_kind: Kind) -> str:
        found.update(dict.fromkeys(_names_in(text, its_kind, kind)))
        return text

    _Walk(collect).section(study, "")
    criteria = {each.name for each in study.criteria}
    groups = {each.name for each in study.groups} - criteria if kind == "column" else set()
    return [name for name in found if name not in groups and name != "*"]


def renamed(study: Study, kind: Named, old: str, new: str) -> tuple[Study, list[Note]]:
    """The study with `old` called `new` in every setting, and what changed, in words."""

    def rename(text: str, its_kind: Kind) -> str:
        if old not in _names_in(text, its_kind, kind):
            return text
        if its_kind == "formula":
            return with_name_changed(text, old, new)
        return new if text == old else REFERENCE + new

    walk = _Walk(rename)
    changed = walk.section(study, "")
    return changed, walk.notes(f"'{old}' is now '{new}' in")


def without(
    study: Study, kind: Named, name: str, in_file: Collection[str] | None = None
) -> tuple[Study, list[Note]]:
    """The study that no longer names `name`, and what changed, in words.

    A criterion that goes keeps its other roles as a column. A column that goes takes with it the
    formulas, derived columns and criteria that rest on it. `in_file` are the columns to which
    the table's own file gives a direction, if the table is known.
    """
    was_criterion = any(each.name == name for each in study.criteria)
    if kind in ("column", "criterion"):
        study = study.changed(weighting=_judged_without(study, name))

    def drop(text: str, its_kind: Kind) -> str:
        return _GONE if name in _names_in(text, its_kind, kind) else text

    walk = _Walk(drop)
    changed: Study = walk.section(study, "")
    notes = walk.notes(f"'{name}' is taken out of")
    would_return = was_criterion and (in_file is None or name in in_file)
    if kind == "criterion" and would_return:
        changed = changed.changed(ignore=tuple(dict.fromkeys([*changed.ignore, name])))
    if kind == "column":
        resting: list[tuple[Named, str]] = [
            ("column", each) for each in study.input.derive if each not in changed.input.derive
        ]
        resting += [("criterion", each.name) for each in study.criteria if each.denominator == name]
        for its_kind, its_name in resting:
            changed, more = without(changed, its_kind, its_name)
            notes += more
    changed, more = _without_what_it_served(study, changed)
    return changed, notes + more


def _without_what_it_served(before: Study, study: Study) -> tuple[Study, list[Note]]:
    """Settings that name nothing that is gone, but need a setting that is."""
    notes, rankings = [], []
    if before.objects.period and not study.objects.period:
        if study.objects.gaps in OVER_TIME:
            study = study.changed(objects=gap_changes(study.objects, {"gaps": "unranked"}))
            notes.append(_cleared("objects.gaps"))
        if study.index and study.index.since:
            study = study.changed(index={"since": None})
            notes.append(_cleared("index.since"))
    if before.outcome and not study.outcome and study.scorecard and not study.scorecard.points:
        study = study.changed(scorecard=None)
        notes.append(_cleared("scorecard"))
        rankings.append("scorecard")
    if before.experts and not study.experts:
        rankings.append("expert")
    for key in rankings:
        study, more = without(study, "method", key)
        notes += more
    return study, notes


def _cleared(path: str) -> Note:
    return Note(f"So the setting '{_in_words(path)}' is cleared.", "settings", settings=[path])


def _in_words(path: str) -> str:
    return path.removesuffix(".name").replace(".", ": ").replace("_", " ")


def _names_in(text: str, its_kind: Kind, wanted: Named) -> list[str]:
    """The names of the `wanted` kind in one piece of text."""
    if its_kind == wanted or (wanted == "column" and its_kind == "criterion"):
        return [text]
    if wanted == "column" and its_kind == "method" and text.startswith(REFERENCE):
        return [text.removeprefix(REFERENCE)]
    if wanted == "column" and its_kind == "formula":
        try:
            return names_in(text)
        except ExpressionError:  # a row weight may be a column's bare name
            return [text]
    return []


def _judged_without(study: Study, name: str) -> dict[str, Any]:
    """Criteria that were compared only through `name` get the judgement that it implied."""
    against, kept = {}, []  # how many times `name` each other criterion matters
    for each in study.weighting.judgements:
        if each.more == name:
            against[each.less] = 1 / each.times
        elif each.less == name:
            against[each.more] = each.times
        else:
            kept.append(each)
    family = {
        criterion: {criterion} for each in study.weighting.judgements for criterion in each.pair
    }

    def link(first: str, second: str) -> None:
        joined = family[first] | family[second]
        family.update(dict.fromkeys(joined, joined))

    for each in kept:
        link(each.more, each.less)
    implied = []
    ordered = sorted(against, key=against.__getitem__)
    for less, more in pairwise(ordered):
        if more not in family[less]:
            link(more, less)
            times = min(9, against[more] / against[less])
            implied.append({"more": more, "less": less, "times": times})
    return {"judgements": (*study.weighting.judgements, *implied)}


@dataclass
class _Walk:
    """Passes every name in a study through `visit`, which may change it or give `_GONE`."""

    visit: Callable[[str, Kind], str]
    touched: dict[str, None] = field(default_factory=dict)  # paths of the settings that changed
    reset: dict[str, None] = field(default_factory=dict)  # and of those that then made no sense

    def section(self, section: Section, path: str) -> Any:
        given = {name: getattr(section, name) for name in section.model_fields_set}
        values = {}
        for name, marks in marks_of(type(section)).items():
            if name in given:
                values[name] = self._value(given[name], marks, f"{path}{name}")
        if all(values[name] is given[name] for name in given):
            return section
        for name, value in values.items():
            if value is _GONE and isinstance(given[name], Section):
                self.reset[path + name] = None
        kept = {name: value for name, value in values.items() if value is not _GONE}
        return self._valid(type(section), kept, path)

    def notes(self, opening: str) -> list[Note]:
        touched = [
            Note(f"{opening} the setting '{_in_words(path)}'.", "settings", settings=[path])
            for path in self.touched
        ]
        return touched + [_cleared(path) for path in self.reset]

    def _value(self, value: Any, marks: _Marks, path: str) -> Any:
        """The same object if nothing in it changed."""
        if isinstance(value, Section):
            return self.section(value, path + ".")
        if isinstance(value, str) and marks.text:
            return self._text(value, marks.text, path)
        if isinstance(value, tuple):
            items = [self._value(each, marks, path) for each in value]
            if any(new is not old for new, old in zip(items, value, strict=True)):
                return tuple(each for each in items if each is not _GONE)
        if isinstance(value, Mapping) and marks.keys:
            inner = _Marks(marks.text, marks.keys[1:])
            pairs = [
                (self._text(key, marks.keys[0], path), self._value(each, inner, path))
                for key, each in value.items()
            ]
            if any(key not in value or each is not value[key] for key, each in pairs):
                return {key: each for key, each in pairs if key is not _GONE and each is not _GONE}
        return value

    def _text(self, text: str, kind: Kind, path: str) -> str:
        visited = self.visit(text, kind)
        if visited is not text:
            self.touched[path] = None
        return visited

    def _valid(self, kind: type[Section], values: dict[str, Any], path: str) -> Any:
        """The section, less the fewest settings that cannot stand without what is gone."""
        if kind is Study:
            return kind.parse(values)
        required = {name for name, each in kind.model_fields.items() if each.is_required()}
        if not required <= values.keys():
            return _GONE
        optional = [name for name in values if name not in required]
        sizes = range(len(optional) + 1)
        for cleared in chain.from_iterable(combinations(optional, size) for size in sizes):
            try:
                section = kind.parse({name: values[name] for name in values if name not in cleared})
            except StudyError:
                continue
            self.reset.update(dict.fromkeys(path + name for name in cleared))
            return section
        return _GONE


@cache
def marks_of(section: type[Section]) -> dict[str, _Marks]:
    hints = get_type_hints(section, include_extras=True)
    found = {}
    for name in section.model_fields:
        marks = list(_marks_in(hints[name]))
        text = next((each.kind for each in marks if not each.keys), None)
        found[name] = _Marks(text, tuple(each.kind for each in marks if each.keys))
    return found


def _marks_in(hint: Any) -> Iterator[Refers]:
    """From the outermost type inwards."""
    parts = get_args(hint)
    yield from (each for each in parts if isinstance(each, Refers))
    for each in parts:
        yield from _marks_in(each)
