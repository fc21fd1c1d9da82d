// The negative filter: pairs with a protein in common. Any other unknown pair is a reliable negative.
MATCH (d:Drug)-[:BINDS]->(p:Protein)
MATCH (p)-[:CAUSES]->(s:Disease)
WITH DISTINCT d.id AS drug, p.id AS protein, s.id AS disease
WHERE drug > '' AND protein > '' AND disease > ''
RETURN DISTINCT drug, disease
