"""The simulated cameras, and stand-ins for the arm and for a living room."""
