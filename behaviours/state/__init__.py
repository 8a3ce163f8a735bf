"""What the leaves share, and the events."""
