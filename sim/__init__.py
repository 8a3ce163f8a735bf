"""The simulated table, arm, camera and person."""
