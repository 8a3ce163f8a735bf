"""The geometry of the arm and the hand, and of what they must not hit."""
