"""Each paper's tables and figures, made again with the ordinary models and protocols."""
