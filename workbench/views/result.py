"""What every analysis returns: something that has notes, and can show itself."""

from collections.abc import Sequence

from workbench.views.blocks import View
from workbench.views.presentation import Presentation


class Result:
    """The base of result classes. It shows briefly in a terminal, and whole in a notebook.

    Declare them with `@dataclass(frozen=True, eq=False, repr=False)`.
    """

    notes: Sequence[str]

    def views(self) -> Sequence[View]:
        """The result for a reader, the main view first.

        Import the view's module inside this method.
        """
        raise NotImplementedError

    def __repr__(self) -> str:
        return repr(Presentation(self.views(), self.notes))

    def _repr_html_(self) -> str:
        return Presentation(self.views(), self.notes)._repr_html_()
