"""One module for each thing that the robot can do."""
