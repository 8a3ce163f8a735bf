"""From sound to scored transcripts."""
