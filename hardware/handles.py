"""Slow work, as something to poll or cancel."""

from collections.abc import Callable, Generator
from concurrent.futures import CancelledError, Future, InvalidStateError, ThreadPoolExecutor
from contextlib import suppress
from typing import Generic, Protocol, TypeVar

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class Handle(Protocol[T_co]):
    """One piece of work. Cancelling late or twice is harmless, and never touches other work."""

    def done(self) -> bool: ...

    def result(self) -> T_co: ...

    def cancel(self) -> object: ...


def finished(value: T) -> Handle[T]:
    future: Future[T] = Future()
    future.set_result(value)
    return future


def resolve(future: Future[None], error: Exception | None = None) -> None:
    """Mark it done, unless another thread has cancelled it."""
    with suppress(InvalidStateError):
        future.set_exception(error) if error else future.set_result(None)


class Routine(Generic[T]):
    """A generator as a handle. Each poll runs it up to its next `yield`, and cancelling closes it."""

    def __init__(self, steps: Generator[None, None, T]) -> None:
        self._steps = steps
        self._outcome: Future[T] = Future()

    def done(self) -> bool:
        if not self._outcome.done():
            try:
                next(self._steps)
            except StopIteration as end:
                self._outcome.set_result(end.value)
            except Exception as error:
                self._outcome.set_exception(error)
        return self._outcome.done()

    def result(self) -> T:
        return self._outcome.result(0)

    def cancel(self) -> None:
        self._outcome.cancel()
        self._steps.close()


class Worker:
    """One thread that does its jobs in order, so whatever only they touch needs no lock."""

    def __init__(self, name: str) -> None:
        self._pool = ThreadPoolExecutor(1, thread_name_prefix=name)
        self._used = False

    def start(self, job: Callable[[], T]) -> Handle[T]:
        self._used = True
        return self._pool.submit(job)

    def wait_for(self, job: Callable[[], T]) -> T:
        """For another thread that needs something which only this one may touch. Never call this in a tick."""
        try:
            return self._pool.submit(job).result()
        except RuntimeError:
            raise CancelledError from None  # the worker has closed

    def settle(self) -> None:
        """Wait for all that was started. Never call this in a tick."""
        if self._used:
            self._used = False
            self._pool.submit(lambda: None).result()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
