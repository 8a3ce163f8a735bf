"""Bodies, motors, light and sound."""
