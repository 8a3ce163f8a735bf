"""Planners of grasps, arm paths and drives, and what carries their plans out."""
