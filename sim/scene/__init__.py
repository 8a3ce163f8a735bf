"""What stands on the simulated table."""
