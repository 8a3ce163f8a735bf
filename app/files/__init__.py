"""Scenes, lessons and exports."""
