"""Open3D, without the web framework that its viewer brings along and that takes half a second to import."""

import sys
from types import ModuleType

_UNUSED = [name for name in ("open3d.visualization", "open3d.ml") if name not in sys.modules]
sys.modules.update({name: ModuleType(name) for name in _UNUSED})
try:
    import open3d as o3d
finally:
    for _name in _UNUSED:  # so that a lab's own code can still import them
        del sys.modules[_name]

__all__ = ["o3d"]
