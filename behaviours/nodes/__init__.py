"""The kinds of node that all subtrees are made of."""
