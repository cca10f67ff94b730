"""Which of a study's settings can go along to another table."""

from workbench.study.input import Input


def readings_for(name: str, before: Input) -> list[Input]:
    """Ways to read a new file, the likeliest first.

    Only the same file is likely to have the same sheet and marks.
    """
    same = before.changed(path=name, example=None)
    own = same.changed(sheet=None, header_row=None, decimal=None)
    plain = own.changed(name=None, transposed=False)
    return [same, own, plain] if before.path == name else [own, plain, same.changed(decimal=None)]
