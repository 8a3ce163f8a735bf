"""What conversations are about, and which of them may be kept (Kraft et al.)."""
