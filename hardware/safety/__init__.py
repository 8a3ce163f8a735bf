"""The stop latch, and the guard that every motion passes."""
