"""What words and motions mean, what a command asks for, and when to ask about it."""
