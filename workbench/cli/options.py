"""The options that commands share.

Each function's parameters are options; it returns what they mean.
"""

from collections.abc import Callable
from typing import Annotated, Any

import typer

from workbench.messages.errors import StudyError

Texts = list[str] | None


def option(panel: str, metavar: str | None, text: str, *names: str) -> Any:
    """A Typer option, listed under `panel` in the help."""
    return typer.Option(
        *names, help=text, metavar=metavar, rich_help_panel=panel, show_default=False
    )


def pairs(given: Texts, flag: str, convert: Callable[[str], Any] = str) -> dict[str, Any]:
    """NAME=VALUE options as a dict. They split at the last '=', so that a name may hold one."""
    found: dict[str, Any] = {}
    for text in given or ():
        name, equals, value = text.rpartition("=")
        if not equals:
            raise StudyError(f"{flag} takes NAME=VALUE, but got '{text}'.")
        try:
            value = convert(value)
        except ValueError:
            wanted = "a number" if convert is float else "in the form that --help shows"
            raise StudyError(f"{flag} '{text}': '{value}' is not {wanted}.") from None
        if name in found and found[name] != value:
            raise StudyError(f"{flag} is given twice for '{name}', with different values.")
        found[name] = value
    return found


def lists_by_name(given: list[Any]) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {}
    for name, value in given:
        lists.setdefault(name, []).append(value)
    return lists


def _repeated_pairs(given: Texts, flag: str) -> dict[str, list[str]]:
    return lists_by_name([pair for text in given or () for pair in pairs([text], flag).items()])


def deriving(
    derive: Annotated[
        Texts, option("Criteria", "NAME=EXPRESSION", "Add a computed column.")
    ] = None,
) -> dict[str, Any]:
    formulas: dict[str, str] = {}
    for text in derive or ():
        name, equals, formula = text.partition("=")  # at the first, since a formula may hold one
        if not equals:
            raise StudyError(f"--derive takes NAME=EXPRESSION, but got '{text}'.")
        if formulas.setdefault(name.strip(), formula) != formula:
            raise StudyError(f"--derive is given twice for '{name.strip()}'. Keep one formula.")
    return {"derive": formulas}


def objects(
    exclude: Annotated[Texts, option("Objects", "OBJECT", "Leave this object out.")] = None,
    keep: Annotated[
        Texts, option("Objects", "COLUMN=VALUE", "Keep only objects with one of these values.")
    ] = None,
    where: Annotated[
        Texts, option("Objects", "CONDITION", "A requirement, such as 'price <= 1000'.")
    ] = None,
    by: Annotated[
        str | None, option("Objects", "COLUMN", "Rank within each value of this column.")
    ] = None,
    period: Annotated[
        str | None, option("Objects", "COLUMN", "The same objects over time, on one scale.")
    ] = None,
    only: Annotated[
        str | None, option("Objects", "VALUE", "Show this one group, or this period (the latest).")
    ] = None,
    row_weights: Annotated[
        str | None, option("Objects", "EXPRESSION", "How much each row counts as evidence.")
    ] = None,
    correct: Annotated[
        list[tuple[str, str, str]] | None,
        option("Objects", "OBJECT COLUMN VALUE", "Replace one cell."),
    ] = None,
) -> dict[str, Any]:
    given = {"exclude": exclude, "where": where, "by": by, "period": period, "only": only}
    return given | {
        "keep": _repeated_pairs(keep, "--keep"),
        "row_weights": row_weights,
        "corrections": correct,
    }


def methods(
    method: Annotated[
        Texts, option("Methods", "KEY", "A method to run, 'default' or 'all'.")
    ] = None,
    settings: Annotated[
        Texts, option("Methods", "KEY.NAME=VALUE", "A parameter, as in drape.alpha=0.", "--set")
    ] = None,
    consensus: Annotated[
        str | None,
        option("Methods", "RULE", "borda (the default), median, copeland, kemeny or pca."),
    ] = None,
    voter: Annotated[Texts, option("Methods", "KEY", "Let only these methods vote.")] = None,
    official: Annotated[
        str | None, option("Methods", "KEY", "Rank by this method; the others are a check.")
    ] = None,
    method_weight: Annotated[
        Texts, option("Methods", "KEY=W", "A method's weight in the consensus.")
    ] = None,
    reference: Annotated[
        Texts,
        option("Methods", "COLUMN[=min]", "Compare with an outside score; =min if it is a rank."),
    ] = None,
    ridge: Annotated[
        float | None, option("Methods", "K", "The retro-regression's ridge term (0.01).")
    ] = None,
    allow_large: Annotated[
        bool, option("Methods", None, "Allow very long pairwise work.", "--allow-large")
    ] = False,
) -> dict[str, Any]:
    directed = [
        text if text.endswith(("=max", "=min")) else f"{text}=max" for text in reference or ()
    ]
    return {
        "methods": method,
        "params": _parameters(settings),
        "consensus": consensus,
        "voters": voter,
        "official": official,
        "method_weights": pairs(method_weight, "--method-weight", float),
        "references": pairs(directed, "--reference"),
        "ridge": ridge,
        "allow_large": allow_large or None,
    }


def _parameters(settings: Texts) -> dict[str, dict[str, Any]]:
    params: dict[str, dict[str, Any]] = {}
    for path, value in pairs(settings, "--set").items():
        key, *names = path.split(".", 2)
        if not names:
            raise StudyError(
                "--set takes METHOD.PARAMETER=VALUE, such as drape.alpha=0, but got"
                f" '{path}={value}'."
            )
        earlier = params.setdefault(key, {}).get(names[0], {})
        if not isinstance(earlier, dict) or (earlier and len(names) == 1):
            raise StudyError(
                f"--set {key}.{names[0]} is given both for all criteria and for one. Choose either."
            )
        params[key][names[0]] = earlier | {names[1]: value} if len(names) == 2 else value
    return params
