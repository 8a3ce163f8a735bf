"""Reads mesh files: OBJ with any polygon, STL, PLY and GLB."""

import logging
import re
from codecs import BOM_UTF8
from io import BytesIO
from pathlib import Path

import numpy as np
import trimesh
from PIL import Image
from trimesh.resolvers import FilePathResolver

from hardware.runtime.errors import Problem

_FORMATS = (".obj", ".stl", ".ply", ".glb")
_MOST_BYTES = 50_000_000
_OPTIONS = re.compile(r"^(-\w+(\s+(on|off|-?[\d.]+))+\s+)+")  # such as "-s 1 1 1 ", before a texture's name

logging.getLogger("trimesh").propagate = False  # it logs a traceback for each flaw that it works around


class _CheckingResolver(FilePathResolver):
    """Loads the material and texture files that a mesh names, and lists the bad ones, which trimesh would ignore."""

    def __init__(self, mesh: Path) -> None:
        super().__init__(str(mesh), allow_anywhere=True)
        self.flaws: list[str] = []

    def get(self, name: str) -> bytes:
        name = _OPTIONS.sub("", name.strip()).replace("\\", "/")
        try:
            content = super().get(name).removeprefix(BOM_UTF8)
            if Path(name).suffix.lower() in Image.registered_extensions():
                Image.open(BytesIO(content)).load()
        except (OSError, Image.DecompressionBombError) as error:
            self.flaws.append(f"{name}, which is {'missing' if isinstance(error, FileNotFoundError) else 'damaged'}")
            raise
        return content


def read_pieces(path: Path, materials: bool) -> list[trimesh.Trimesh]:
    """The file's triangles in its own frame, as one piece for each material or object."""
    if not path.is_file():
        raise Problem(f"mesh {path}: no such file; check the path")
    if path.suffix.lower() not in _FORMATS:
        raise Problem(f"mesh {path}: not an OBJ, STL, PLY or GLB file; export it as one")
    if not (size := path.stat().st_size):
        raise Problem(f"mesh {path}: the file is empty")
    if size > _MOST_BYTES:
        raise Problem(f"mesh {path}: larger than {_MOST_BYTES // 1_000_000} MB; export it with fewer faces")
    resolver = _CheckingResolver(path)
    try:
        content = BytesIO(path.read_bytes().removeprefix(BOM_UTF8))
        scene = trimesh.load_scene(
            content, path.suffix[1:].lower(), resolver=resolver, process=False, skip_materials=not materials
        )
        pieces = [piece for piece in scene.dump() if isinstance(piece, trimesh.Trimesh) and len(piece.faces)]
        finite = all(np.isfinite(piece.triangles).all() for piece in pieces)
    except OSError as error:
        raise Problem(f"mesh {path}: {error.strerror}") from None
    except Exception:  # the parsers raise whatever a damaged file happens to cause
        raise Problem(f"mesh {path}: damaged, or not {path.suffix[1:].upper()} inside; export it again") from None
    if not pieces:
        raise Problem(f"mesh {path}: holds no faces; it is a point cloud, or not {path.suffix[1:].upper()} inside")
    if not finite:
        raise Problem(f"mesh {path}: a vertex is not a number; export it again")
    if materials and resolver.flaws:
        raise Problem(f"mesh {path}: needs {resolver.flaws[0]}; restore that file, or give a `colour`")
    return pieces
