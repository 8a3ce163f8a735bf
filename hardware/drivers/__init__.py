"""Everything that opens a port, a file or a sound card."""
