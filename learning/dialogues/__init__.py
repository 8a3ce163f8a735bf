"""Each dialogue as a generator, and the router that picks one."""
