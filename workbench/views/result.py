"""What every analysis returns: something that has notes, and can show itself."""

from collections.abc import Sequence

from workbench.views.blocks import View


class Result:
    """The base of result classes.

    Declare them with `@dataclass(frozen=True, eq=False, repr=False)`.
    """

    notes: Sequence[str]

    def views(self) -> Sequence[View]:
        """The result for a reader, the main view first.

        Import the view's module inside this method.
        """
        raise NotImplementedError
