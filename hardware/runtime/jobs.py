"""Slow work, as something to poll or cancel."""

import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError, Future, InvalidStateError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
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

    def __init__(self, name: str, ended: Callable[[], None] = lambda: None) -> None:
        self._ended = ended
        self._pool = ThreadPoolExecutor(1, thread_name_prefix=name)
        self._used, self._free = False, threading.Event()
        self._free.set()

    def start(self, job: Callable[[], T]) -> Handle[T]:
        def run() -> T:
            self._free.wait()
            return job()

        self._used = True
        future = self._pool.submit(run)
        future.add_done_callback(lambda _: self._ended())
        return future

    @contextmanager
    def held(self) -> Iterator[None]:
        """No job begins until the block has ended."""
        self._free.clear()
        try:
            yield
        finally:
            self._free.set()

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
