"""The Python interface, which the module `heedful` offers."""
