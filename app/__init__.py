"""The command line, the config file, and the wiring of a robot."""
