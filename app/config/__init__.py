"""Settings, the home folder, and reading documents."""
