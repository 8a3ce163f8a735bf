"""The user's hassil sentence templates."""
