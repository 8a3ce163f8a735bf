"""Whether anybody answered, from speech and laser together (Prodanov and Drygajlo)."""
