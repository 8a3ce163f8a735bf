"""The colours and the embedding of a thing's picture, cached for as long as the picture is in use."""

import threading
import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from hardware.runtime.arrays import Array
from perception.vision.colours import colour_shares, is_plain
from perception.vision.objects import Thing
from perception.vision.picture import Picture
from perception.vision.siglip import Siglip


@dataclass(eq=False)
class Description:
    """`colours` are the shares of COLOUR_NAMES. A `plain` thing has one even colour."""

    colours: Array
    plain: bool
    _embed: Callable[[], Array]
    _embedding: Array | None = None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def embedding_so_far(self) -> Array | None:
        return self._embedding

    @property
    def embedding(self) -> Array:
        """Slow the first time. A thread that asks meanwhile waits for the one that asked first."""
        with self._lock:
            if self._embedding is None:
                self._embedding = self._embed()
            return self._embedding


class Descriptions:
    """Keeps each description for as long as its picture is in use. For one thread at a time."""

    def __init__(self, model: Siglip) -> None:
        self._model = model
        self._known = weakref.WeakKeyDictionary[Picture, Description]()

    def of(self, picture: Picture) -> Description:
        if picture not in self._known:
            # A description that held the picture itself would keep its own key alive.
            twin = Picture(picture.colour, picture.mask, picture.gains)
            embed = partial(self._model.embed_picture, twin)
            self._known[picture] = Description(colour_shares(picture), is_plain(picture), embed)
        return self._known[picture]

    def of_all(self, things: Iterable[Thing]) -> dict[int, Description]:
        return {thing.id: self.of(thing.picture) for thing in things if thing.picture}
