"""The options about criteria, their groups and their gaps."""

from pathlib import Path
from typing import Annotated, Any

from workbench.cli.options import Texts, lists_by_name, option, pairs
from workbench.messages.errors import StudyError


def _many(metavar: str, text: str) -> Any:
    return option("Criteria", metavar, text)


def criteria(
    criteria: Annotated[
        Path | None, option("Criteria", "FILE", "A table of the criteria and their groups.")
    ] = None,
    maximize: Annotated[
        Texts, _many("COLUMN", "More is better. '*' is every free numeric column.")
    ] = None,
    minimize: Annotated[Texts, _many("COLUMN", "Less is better.")] = None,
    order: Annotated[
        Texts, _many("COLUMN=A<B<C", "Text levels, worst first. '*' is every column that fits.")
    ] = None,
    level: Annotated[
        list[tuple[str, str]] | None, _many("COLUMN VALUE", "One level at a time, worst first.")
    ] = None,
    ordinal: Annotated[Texts, _many("COLUMN", "Only the order of these numbers counts.")] = None,
    ignore: Annotated[Texts, _many("COLUMN", "Do not use this column.")] = None,
    weight: Annotated[
        Texts, _many("NAME=W", "A criterion's or group's weight. Others are 1.")
    ] = None,
    marks: Annotated[Texts, _many("COLUMN=LOW:HIGH", "Marks on a closed scale.")] = None,
    ratio: Annotated[
        Texts, _many("COLUMN", "Score value / highest, or lowest / value for a cost.")
    ] = None,
    target: Annotated[Texts, _many("COLUMN=X", "Closer to X is better.")] = None,
    denominator: Annotated[Texts, _many("COLUMN=BY", "Divide it by another column.")] = None,
    log: Annotated[Texts, _many("COLUMN", "Take the logarithm.")] = None,
    winsorize: Annotated[Texts, _many("COLUMN=SHARE", "Pull in this share at each end.")] = None,
    goalposts: Annotated[
        Texts, _many("COLUMN=LOW:HIGH", "Fixed bounds. Values beyond them are clipped.")
    ] = None,
    group: Annotated[Texts, _many("MEMBER=GROUP", "Put a criterion or a group in a group.")] = None,
    geometric: Annotated[Texts, _many("GROUP", "Aggregate it by the geometric mean.")] = None,
) -> dict[str, Any]:
    parents = pairs(group, "--group")
    return {
        "criteria": criteria,
        "maximize": maximize,
        "minimize": minimize,
        "order": pairs(order, "--order", _levels) | lists_by_name(level or []),
        "ordinal": ordinal,
        "ignore": ignore,
        "weights": pairs(weight, "--weight", float),
        "marks": pairs(marks, "--marks", _ends),
        "ratio": ratio,
        "targets": pairs(target, "--target", _amount),
        "denominators": pairs(denominator, "--denominator"),
        "log": log,
        "winsorize": pairs(winsorize, "--winsorize", float),
        "goalposts": pairs(goalposts, "--goalposts", _ends),
        "groups": lists_by_name([(parent, member) for member, parent in parents.items()]),
        "geometric": geometric,
    }


def _levels(text: str) -> list[str]:
    return [level.strip() for level in text.split("<")]


def _amount(text: str) -> float | str:
    """A number, or else text that only its column can read, such as a date."""
    try:
        return float(text)
    except ValueError:
        return text


def _ends(text: str) -> tuple[float | str, float | str]:
    low, colon, high = text.partition(":")
    if not colon:
        raise StudyError(f"'{text}' is not two numbers. Write LOW:HIGH, such as 0:10.")
    return _amount(low), _amount(high)


def gaps(
    gaps: Annotated[
        str | None,
        option(
            "Objects",
            "RULE",
            "unranked (the default), refuse, worst, median, mean, group-median, group-mean,"
            " own-average, earlier or interpolate.",
        ),
    ] = None,
    gap_group: Annotated[
        str | None, option("Objects", "COLUMN", "The groups for group-median or group-mean.")
    ] = None,
    coverage: Annotated[
        float | None,
        option("Objects", "SHARE", "Rank only objects with data on this share of the criteria."),
    ] = None,
    outliers: Annotated[
        str | None, option("Criteria", "RULE", "auto treats criteria with outliers; or none.")
    ] = None,
    outlier_points: Annotated[
        int | None, option("Criteria", "N", "How many outliers of a criterion to pull in (5).")
    ] = None,
) -> dict[str, Any]:
    return {
        "gaps": gaps,
        "gap_group": gap_group,
        "coverage": coverage,
        "outliers": outliers,
        "outlier_points": outlier_points,
    }
