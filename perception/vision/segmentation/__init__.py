"""Which points are the table, and which make up each thing on it."""
