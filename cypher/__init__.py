"""The Cypher queries that graphrepo runs and ships, one to a file."""
