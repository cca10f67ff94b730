"""The methods on offer: built in, from installed packages, and from files that the user names."""

import importlib.util
import re
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from workbench.core.method import Method, Quadratic
from workbench.files import bundled_folder
from workbench.messages.errors import PluginError, StudyError, unknown
from workbench.messages.wording import listing

CORE_METHODS = ("pca", "drape", "uti", "sar", "dom", "pareto")
FORMULA_METHOD = "composite"  # the one that follows marks, ratios and geometric groups
RESERVED_KEYS = {"consensus", "all", "default", "expert", "scorecard"}

_methods: dict[str, Method] = {}
_failures: dict[str, str] = {}
_discovery = threading.RLock()
_discovery_started = threading.Event()


def method(
    key: str,
    *,
    title: str = "",
    name: str = "",
    measures: bool = True,
    takes_gaps: bool = False,
    ordinal_safe: bool = False,
    uses_weights: bool = False,
    uses_row_weights: bool = False,
    uses_goalposts: bool = False,
    uses_geometric_groups: bool = False,
    quadratic: Quadratic = False,
    suits: str = "",
    references: Sequence[str] = (),
) -> Callable[[Callable[..., Any]], Method]:
    """Register `function(problem, *, parameters...)` as a ranking method.

    The function returns one score for each object, higher is better, or a `Scored`.

    Args:
        key: Its name in settings and in the columns of results: a word in lower case.
        title: Its full name.
        name: Its short name, for tables and sentences. By default, the title.
        measures: Whether a score is an amount, and not only a standing among the others.
        takes_gaps: Whether it can average an object over the criteria that it has.
        ordinal_safe: Whether it uses only the order of each criterion's values.
        uses_weights: Whether it heeds the criteria's weights.
        uses_row_weights: Whether it heeds the row weights.
        uses_goalposts: Whether it scales between fixed ends, where a criterion has them.
        uses_geometric_groups: Whether it takes a group's geometric mean, where that is asked for.
        quadratic: That it compares every pair: True, or the seconds that a billion pairs take, or
            a function of the problem and the parameters that gives those seconds.
        suits: When to choose it.
        references: Its sources, as texts or `Reference`s.

    Returns:
        A decorator, which gives the `Method`. The manual's page on plugins has examples.
    """
    if (
        not isinstance(key, str)
        or not re.fullmatch(r"[a-z][a-z0-9_-]*", key)
        or key in RESERVED_KEYS
    ):
        raise PluginError(
            f"{key!r} cannot be a method's key. Use an unreserved word in lower case."
        )

    def register(function: Callable[..., Any]) -> Method:
        _discover()
        if key in _methods and _methods[key].function.__module__ != function.__module__:
            raise PluginError(
                f"The key '{key}' is taken by '{_methods[key].title}'. Choose another."
            )
        _methods[key] = Method(
            key=key,
            title=title or key,
            name=name or title or key,
            function=function,
            measures=measures,
            takes_gaps=takes_gaps,
            ordinal_safe=ordinal_safe,
            uses_weights=uses_weights,
            uses_row_weights=uses_row_weights,
            uses_goalposts=uses_goalposts,
            uses_geometric_groups=uses_geometric_groups,
            quadratic=quadratic,
            suits=suits,
            references=tuple(references),
        )
        return _methods[key]

    return register


def list_methods() -> dict[str, Method]:
    """Every registered method by key, the core ones first.

    >>> list(list_methods())[:3]
    ['pca', 'drape', 'uti']
    """
    _discover()
    return {key: _methods[key] for key in (*CORE_METHODS, *_methods) if key in _methods}


def find_method(key: str) -> Method:
    _discover()
    if key not in _methods:
        raise StudyError(unknown("method", key, list_methods()), settings=["methods.run"])
    return _methods[key]


def method_names(keys: Iterable[str]) -> str:
    """Methods in a sentence, by their short names."""
    return listing([find_method(key).name for key in keys], most=20, quote=False)


def plugin_failures() -> dict[str, str]:
    """Built-in or installed plugins that could not be loaded, and why."""
    _discover()
    return dict(_failures)


def load_plugin(path: str | Path) -> list[str]:
    """Register the methods of a plugin.

    Args:
        path: A Python file, or a folder of them. They are run, so name only files that you trust.

    Returns:
        The keys of the methods that they register.
    """
    path = Path(path)
    if not path.exists():
        raise StudyError(f"There is no plugin file {path}.")
    before = list_methods()
    files = sorted(path.glob("[!_]*.py")) if path.is_dir() else [path]
    for file in files:
        _run_file(file, f"plugin:{file.resolve().with_suffix('').as_posix().replace('.', '_')}")
    if keys := [key for key, each in _methods.items() if each is not before.get(key)]:
        return keys
    raise PluginError(
        f"The plugin {path} registers no method. Decorate a function with @wb.method."
    )


def _run_file(file: Path, module_name: str) -> None:
    spec = importlib.util.spec_from_file_location(module_name, file)
    if spec is None or spec.loader is None:
        raise PluginError(f"The plugin {file} is not a Python file.")
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise PluginError(
            f"The plugin {file} failed to load: {type(error).__name__}: {error}"
        ) from error


def _discover() -> None:
    with _discovery:
        if _discovery_started.is_set():  # the plugins being loaded call back here
            return
        _discovery_started.set()
        for file in sorted(bundled_folder("methods").glob("[!_]*.py")):
            try:
                _run_file(file, f"workbench.methods.{file.stem}")
            except PluginError as error:
                _failures[file.stem] = error.text
        for entry in entry_points(group="workbench.methods"):
            try:
                importlib.import_module(entry.module)
            except (Exception, SystemExit) as error:
                _failures[entry.name] = f"The plugin '{entry.name}' failed to load: {error!r}"
