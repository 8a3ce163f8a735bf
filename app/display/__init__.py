"""The terminal, transcripts and tree diagrams."""
