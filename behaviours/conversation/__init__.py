"""The turn-taking that is the same for every skill."""
