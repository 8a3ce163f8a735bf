"""Talk that is not addressed to the robot."""
