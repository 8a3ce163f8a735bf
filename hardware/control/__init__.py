"""Planners of grasps, arm paths and drives, and the controllers that run their plans."""
