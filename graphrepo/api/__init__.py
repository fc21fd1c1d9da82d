"""The Python API: one module per command, and the only place where models meet a store."""
