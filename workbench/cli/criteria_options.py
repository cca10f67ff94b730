"""The options about criteria, their groups and their gaps."""

from typing import Annotated, Any

from workbench.cli.options import Texts, lists_by_name, option, pairs


def criteria(
    maximize: Annotated[
        Texts, option("Criteria", "COLUMN", "More is better. '*' is every free numeric column.")
    ] = None,
    minimize: Annotated[Texts, option("Criteria", "COLUMN", "Less is better.")] = None,
    order: Annotated[
        Texts, option("Criteria", "COLUMN=A<B<C", "Text levels, from worst to best.")
    ] = None,
    level: Annotated[
        list[tuple[str, str]] | None,
        option("Criteria", "COLUMN VALUE", "One level at a time, worst first."),
    ] = None,
    ordinal: Annotated[
        Texts, option("Criteria", "COLUMN", "Only the order of these numbers counts.")
    ] = None,
    ignore: Annotated[Texts, option("Criteria", "COLUMN", "Do not use this column.")] = None,
    weight: Annotated[
        Texts, option("Criteria", "NAME=W", "A criterion's or group's weight. Others are 1.")
    ] = None,
    target: Annotated[Texts, option("Criteria", "COLUMN=X", "Closer to X is better.")] = None,
    log: Annotated[Texts, option("Criteria", "COLUMN", "Take the logarithm.")] = None,
    winsorize: Annotated[
        Texts, option("Criteria", "COLUMN=SHARE", "Pull in this share at each end.")
    ] = None,
    goalposts: Annotated[
        Texts, option("Criteria", "COLUMN=LOW:HIGH", "Fixed bounds for scaling.")
    ] = None,
    group: Annotated[
        Texts, option("Criteria", "MEMBER=GROUP", "Put a criterion or a group in a group.")
    ] = None,
    geometric: Annotated[
        Texts, option("Criteria", "GROUP", "Aggregate it by the geometric mean.")
    ] = None,
) -> dict[str, Any]:
    orders = pairs(order, "--order", lambda levels: [level.strip() for level in levels.split("<")])
    return {
        "maximize": maximize,
        "minimize": minimize,
        "order": orders | lists_by_name(level or []),
        "ordinal": ordinal,
        "ignore": ignore,
        "weights": pairs(weight, "--weight", float),
        "targets": pairs(target, "--target", float),
        "log": log,
        "winsorize": pairs(winsorize, "--winsorize", float),
        "goalposts": pairs(
            goalposts, "--goalposts", lambda ends: [float(end) for end in ends.partition(":")[::2]]
        ),
        "groups": lists_by_name(
            [(parent, member) for member, parent in pairs(group, "--group").items()]
        ),
        "geometric": geometric,
    }


def gaps(
    gaps: Annotated[
        str | None,
        option("Objects", "RULE", "unranked (the default), median, group-median, worst or refuse."),
    ] = None,
    gap_group: Annotated[
        str | None, option("Objects", "COLUMN", "Fill gaps with this group's median.")
    ] = None,
) -> dict[str, Any]:
    return {"gaps": gaps, "gap_group": gap_group}
