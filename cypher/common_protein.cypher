// The negative filter: pairs with a protein in common. Any other unknown pair is a reliable negative.
MATCH (d:Drug)-[:BINDS]->(p:Protein)
MATCH (p)-[:CAUSES]->(s:Disease)
WHERE d.id > '' AND p.id > '' AND s.id > ''
RETURN DISTINCT d.id AS drug, s.id AS disease
