"""The options that say how a file is read."""

from typing import Annotated, Any, Literal

from workbench.cli.options import Texts, option


def reading(
    sheet: Annotated[
        str | None, option("Reading the file", "NAME", "The sheet, by name or number.")
    ] = None,
    header_row: Annotated[
        int | None, option("Reading the file", "N", "The header's row, from 1; 0 if there is none.")
    ] = None,
    name: Annotated[
        Texts, option("Reading the file", "COLUMN", "The column of names. Repeat to join several.")
    ] = None,
    no_names: Annotated[
        bool, option("Reading the file", None, "Number the objects.", "--no-names")
    ] = False,
    transposed: Annotated[
        bool, option("Reading the file", None, "Objects are in columns.", "--transposed")
    ] = False,
    decimal: Annotated[
        Literal[".", ","] | None, option("Reading the file", "MARK", "The decimal mark: . or ,")
    ] = None,
) -> dict[str, Any]:
    given = {
        "sheet": sheet,
        "header_row": header_row,
        "name": name or ([] if no_names else None),
        "decimal": decimal,
    }
    return {
        key: value
        for key, value in (given | {"transposed": transposed or None}).items()
        if value is not None
    }
