"""Files in, a Source out: one module per format."""
