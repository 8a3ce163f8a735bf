"""The implementation of the commands that run no session."""
