"""Pretrained models: downloaded once or unpacked from a folder, and then always read from the cache."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import platformdirs
from filelock import FileLock

from hardware.runtime.errors import Problem

_HUB = "hub"
_CONTENTS = "heedful-models.txt"
_used: dict[str, Path] = {}  # by its place in the cache, each file or folder that this process has asked for


def _cache() -> Path:
    return platformdirs.user_cache_path("heedful", ensure_exists=True)


def _download(repository: str, name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        if isinstance(cached := try_to_load_from_cache(repository, name), str):
            return Path(cached)
        print(f"Downloading {repository}/{name}", file=sys.stderr)
        return Path(hf_hub_download(repository, name))
    except Exception as error:  # the hub's failures share no base class
        remedy = "check the model's name in the config, and connect to the internet or use `heedful models --unpack`"
        raise Problem(f"cannot download {repository}/{name} ({type(error).__name__}); {remedy}") from None


def fetch(repository: str, name: str) -> Path:
    """A file of a Hugging Face repository, or of a local folder that stands in for one."""
    if (folder := Path(repository).expanduser()).is_dir():
        if not (folder / name).is_file():
            raise Problem(f"the model folder {folder} lacks {name}")
        return folder / name
    unpacked = _cache() / (place := f"{_HUB}/{repository}/{name}")
    _used[place] = unpacked if unpacked.is_file() else _download(repository, name)
    return _used[place]


def _build_atomically(target: Path, build: Callable[[Path], object]) -> None:
    """Builds the target under a temporary name and renames it, so that it is never seen half written."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_name(f"{target.name}.lock")):
        if not target.exists():
            shutil.rmtree(draft := target.with_name(f"{target.name}.part"), ignore_errors=True)
            build(draft)
            draft.rename(target)


def built(name: str, build: Callable[[Path], None]) -> Path:
    """A folder in the cache that `build` fills once."""

    def make(draft: Path) -> None:
        before = dict(_used)
        draft.mkdir()
        build(draft)
        for place in _used.keys() - before.keys():  # the files that it was built from need not be packed
            del _used[place]

    if not (folder := _cache() / name).is_dir():
        _build_atomically(folder, make)
    _used[name] = folder
    return folder


@contextmanager
def loading(*paths: Path) -> Iterator[None]:
    """Turns any exception from loading these files into a Problem: libraries raise all kinds for a damaged model."""
    try:
        yield
    except (Problem, ImportError):
        raise
    except Exception as error:
        names = " and ".join(str(path.resolve()) for path in paths)
        remedy = "delete it, and run `heedful models` to get it again"
        raise Problem(f"the model in {names} is damaged or incomplete ({type(error).__name__}); {remedy}") from None


def _copy(source: Path, target: Path) -> None:
    (shutil.copytree if source.is_dir() else shutil.copyfile)(source, target)


def _size(path: Path) -> int:
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())


def pack(folder: Path) -> None:
    """Copies every model that this process has used. The list of sizes is written last."""
    for place, source in _used.items():
        _build_atomically(folder / place, partial(_copy, source))
    (folder / _CONTENTS).write_text("".join(f"{_size(path)} {place}\n" for place, path in _used.items()), "utf-8")


def unpack(folder: Path) -> None:
    if not (folder / _CONTENTS).is_file():
        raise Problem(f"{folder}: lacks {_CONTENTS}; give a folder from `heedful models --pack`")
    entries = [line.partition(" ")[::2] for line in (folder / _CONTENTS).read_text("utf-8").splitlines()]
    for size, place in entries:
        if Path(place).is_absolute() or ".." in Path(place).parts or size != str(_size(folder / place)):
            raise Problem(f"{folder / place}: missing or cut short; copy the folder again")
    for _, place in entries:
        _build_atomically(_cache() / place, partial(_copy, folder / place))
