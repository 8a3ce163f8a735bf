"""The scene that a command is understood in."""
