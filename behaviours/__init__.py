"""The behaviour tree, one module for each subtree, and the events that it emits."""
