"""Small pieces of English for notes, errors and findings."""

from collections.abc import Collection
from itertools import islice


def listing(items: Collection[object], most: int = 6, quote: bool = True) -> str:
    """'a', 'b' and 'c'; past `most` items, 'a', 'b' and 7 more."""
    words = [f"'{item}'" if quote else str(item) for item in islice(items, most)]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def count(number: int, singular: str, plural: str | None = None) -> str:
    """'1 object', '1,200 objects'."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def nth(rank: float) -> str:
    """'1st', '12th', '1,023rd'."""
    number = int(rank)
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    if number % 100 in (11, 12, 13):
        ending = "th"
    return f"{number:,}{ending}"
