"""From text to readings. It knows no scene."""
