"""The memory file, and the base of all that it holds."""
