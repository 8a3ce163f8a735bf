"""Commands in the user's own words: learned from sound with no transcripts (Austermann et al.), or from templates."""
