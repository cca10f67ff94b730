"""Several searches side by side, so that no piece of work is longer than one ranking."""

from collections.abc import Callable, Generator, Sequence
from typing import Any, TypeVar

from workbench.kernels.executor import report, run_pieces

Shared = TypeVar("Shared")
Question = TypeVar("Question")
Answer = TypeVar("Answer")
Found = TypeVar("Found")


def search_together(
    answer: Callable[[Shared, Question], Answer],
    shared: Shared,
    searches: Sequence[Generator[Question, Answer, Found]],
    label: str,
    rounds: int,
) -> list[Found]:
    """Each search yields questions, is sent their answers, and returns what it found.

    `rounds` is a guess.
    """
    found: dict[int, Found] = {}
    answers: dict[int, Any] = dict.fromkeys(range(len(searches)))
    done = 0
    while answers:
        report(label, min(done, rounds - 1), rounds)
        questions = {}
        for place, given in answers.items():
            try:
                questions[place] = searches[place].send(given)
            except StopIteration as stop:
                found[place] = stop.value
        answers = dict(
            zip(questions, run_pieces(answer, shared, list(questions.values())), strict=True)
        )
        done += 1
    report(label, rounds, rounds)
    return [found[place] for place in range(len(searches))]
