"""Pretrained models: fetched once, and read from the cache ever after."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import platformdirs
from filelock import FileLock

from hardware.problems import Problem


def fetch(repository: str, name: str) -> Path:
    """A file of a Hugging Face repository, or of a local folder that stands in for one."""
    if (folder := Path(repository).expanduser()).is_dir():
        if not (folder / name).is_file():
            raise Problem(f"the model folder {folder} lacks {name}")
        return folder / name
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        if isinstance(cached := try_to_load_from_cache(repository, name), str):
            return Path(cached)
        print(f"Downloading {repository}/{name}", file=sys.stderr)
        return Path(hf_hub_download(repository, name))
    except Exception as error:  # the hub's failures share no base class
        remedy = "check the model's name in the config, and connect to the internet for the first run"
        raise Problem(f"cannot download {repository}/{name} ({type(error).__name__}); {remedy}") from None


def built(name: str, build: Callable[[Path], None]) -> Path:
    """A folder in the cache that `build` fills once. It appears whole or not at all."""
    folder = platformdirs.user_cache_path("heedful", ensure_exists=True) / name
    if not folder.is_dir():
        draft = folder.with_name(f"{name}.part")
        with FileLock(folder.with_name(f"{name}.lock")):
            if not folder.is_dir():
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                build(draft)
                draft.rename(folder)
    return folder
