"""A small protocol for each device, and the data that crosses it."""
