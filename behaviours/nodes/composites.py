"""The composites and decorators that the subtrees are built from."""

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.composites import Selector, Sequence
from py_trees.decorators import Decorator


class Always(Decorator):
    """Keeps a branch of the root alive, whatever its last round came to."""

    def update(self) -> Status:
        return Status.RUNNING


class Loop(Decorator):
    """Runs its child again for as long as that ends in `again`, and then ends as the child did."""

    def __init__(self, name: str, child: Behaviour, again: Status) -> None:
        super().__init__(name, child)
        self._again = again

    def update(self) -> Status:
        return Status.RUNNING if self.decorated.status is self._again else self.decorated.status


def steps(name: str, *children: Behaviour) -> Sequence:
    return Sequence(name, memory=True, children=list(children))


def either(name: str, *children: Behaviour) -> Selector:
    return Selector(name, memory=True, children=list(children))
