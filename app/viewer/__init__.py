"""Shows any py_trees tree in a browser. The robot's console builds on it. It imports no heavy library."""

from app.viewer.live import Viewer, view

__all__ = ["Viewer", "view"]
