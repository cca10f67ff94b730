"""Several searches side by side, so that the rankings that they ask for can be made together."""

from collections.abc import Callable, Generator, Iterable, Sequence
from typing import Any, TypeVar

from workbench.kernels.executor import report

Question = TypeVar("Question")
Answer = TypeVar("Answer")
Found = TypeVar("Found")


def search_together(
    answer: Callable[[list[Question]], Iterable[Answer]],
    searches: Sequence[Generator[Question, Answer, Found]],
    label: str,
) -> list[Found]:
    """What each search returns. A search yields questions, and is sent their answers.

    In each round, `answer` gets one question from every search that is not finished.
    """
    found: dict[int, Found] = {}
    answers: dict[int, Any] = dict.fromkeys(range(len(searches)))
    while answers:
        questions = {}
        for place, given in answers.items():
            try:
                questions[place] = searches[place].send(given)
            except StopIteration as stop:
                found[place] = stop.value
        report(label, len(found), len(searches))
        replies = answer(list(questions.values())) if questions else []
        answers = dict(zip(questions, replies, strict=True))
    return [found[place] for place in range(len(searches))]
