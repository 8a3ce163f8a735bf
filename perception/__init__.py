"""Sound into words, and pictures into things."""
