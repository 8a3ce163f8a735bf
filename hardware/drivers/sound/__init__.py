"""The microphone, the loudspeaker and the voice."""
