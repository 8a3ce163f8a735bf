"""A concept, as the memory holds it."""

from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from hardware.runtime.arrays import Array
from learning.store.schema import Lesson, Numbers, Stored

REACTIONS = ("none", "approach", "follow", "leave")
MOST_EXAMPLES = 20
_STRONGEST = 1500  # categories that a gist keeps


class Gist(Stored):
    """What one conversation was about, with no words: its strongest categories in one index, and its embedding."""

    index: str
    categories: tuple[Annotated[int, Field(ge=0)], ...]
    strengths: Numbers
    embedder: str | None
    embedding: Numbers

    @model_validator(mode="after")
    def _paired(self) -> Self:
        if self.strengths.shape != (len(self.categories),):
            raise ValueError("needs one strength for each category")
        return self

    @classmethod
    def of(cls, index: str, vector: Array, embedder: str | None, embedding: Array) -> "Gist":
        strongest = np.argsort(-vector)[: min(_STRONGEST, np.count_nonzero(vector))]
        return cls(
            index=index,
            categories=strongest.tolist(),
            strengths=vector[strongest],
            embedder=embedder,
            embedding=embedding,
        )


class Concept(Lesson):
    """`reaction` is one of REACTIONS, or a command such as SWITCH_ON(LIGHT). `secret` marks examples from private talk."""

    kind = "concept"
    keywords: Annotated[tuple[str, ...], Field(max_length=200)] = ()
    private: bool = True
    reaction: str = "none"
    examples: Annotated[tuple[Gist, ...], Field(max_length=MOST_EXAMPLES)] = ()
    secret: bool = False

    def summary(self) -> dict[str, Any]:
        return {
            "private": self.private,
            "reaction": self.reaction,
            "keywords": self.keywords,
            "examples": len(self.examples),
        }

    def shareable(self) -> "Concept | None":
        """The concept without examples from private talk, since a gist reveals its topic even with no words."""
        if not self.secret:
            return self
        return self.model_copy(update={"examples": (), "secret": False}) if self.keywords else None
