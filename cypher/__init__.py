"""The Cypher queries that graphrepo runs and ships, one to a file. The counts share three habits.

- One MATCH a hop. Within one MATCH Neo4j never uses an edge twice, and would miss walks.
- WITH DISTINCT between hops, so that an edge which exists twice, loaded and made by hand, counts once.
  It also keeps ladybug 0.22 from losing the filter on a middle hop, and so counting predicted edges.
- `id > ''`, which holds for any text. It leaves out other people's nodes that have no text id.
"""
