"""People, as a laser scanner sees them."""
