"""A verb: a motion with a name."""

from learning.motion.trajectory_hmm import Motion
from learning.store.schema import Stored
from learning.world.gaussian import Gaussian


class Verb(Stored):
    """`relation` is what its objects and landmarks are usually like, where that was seen."""

    name: str
    motion: Motion
    relation: Gaussian | None = None
