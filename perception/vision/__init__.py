"""From colour and depth pictures to things with names."""
