"""Ranking a workspace's table, without doing again what was just done."""

from contextlib import suppress
from typing import Any

from cachetools import LRUCache

from workbench.app.state.applying import Applied
from workbench.comparing import compare
from workbench.core.comparison import Comparison
from workbench.core.registry import find_method
from workbench.messages.errors import WorkbenchError
from workbench.pipeline.methods import settle_methods
from workbench.study.consensus import Consensus
from workbench.study.study import Study

MANY_OBJECTS = 15_000  # from here on, comparing every pair is a wait


class Ranker:
    def __init__(self) -> None:
        # Room for 64 small rankings, or for as many large ones as hold four million objects.
        self._rankings: LRUCache[Any, Any] = LRUCache(
            64, getsizeof=lambda done: min(64, 1 + len(done[0].scores) // 65_000)
        )
        self._results: LRUCache[Any, Comparison | WorkbenchError] = LRUCache(2)

    def whole(self, applied: Applied) -> Comparison:
        """With all its groups, whichever one is chosen."""
        if applied.error:
            raise applied.error.with_traceback(None)
        key = _key(applied)
        if key not in self._results:
            try:
                self._results[key] = self._compare(applied, _for_all_groups(applied.study))
            except WorkbenchError as error:
                self._results[key] = error
        found: Comparison | WorkbenchError = self._results[key]
        if isinstance(found, WorkbenchError):
            raise found.with_traceback(None)
        return found

    def error(self, applied: Applied) -> WorkbenchError | None:
        try:
            self.whole(applied)
        except WorkbenchError as error:
            return error
        return None

    def early(self, applied: Applied) -> Comparison | None:
        """By the methods that compare no pairs. The whole comparison then reuses their work."""
        study, shaped = applied.study, applied.shaped
        if shaped is None or len(shaped.table.frame) < MANY_OBJECTS or study.objects.by:
            return None
        if _key(applied) in self._results:
            return None
        with suppress(WorkbenchError):  # the whole comparison raises it too
            asked = settle_methods(study, {})[0].methods
            quick = [key for key in asked.run if not find_method(key).quadratic]
            if quick and len(quick) < len(asked.run):
                params = {key: each for key, each in asked.params.items() if key in quick}
                methods = {"run": quick, "by_default": (), "params": params}
                alone = {"consensus": Consensus(), "experts": None, "scorecard": None}
                return self._compare(applied, study.changed(methods=methods, **alone))
        return None

    def _compare(self, applied: Applied, study: Study) -> Comparison:
        return compare(applied.source, study=study, cache=self._rankings)


def _for_all_groups(study: Study) -> Study:
    return study.changed(objects={"only": None}) if study.objects.by else study


def _key(applied: Applied) -> tuple[Any, str]:
    return applied.source, _for_all_groups(applied.study).model_dump_json()
