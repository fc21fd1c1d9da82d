// Meta-path 2: the drug binds a protein that causes the disease
MATCH (d:Drug)-[:BINDS]->(p:Protein)
MATCH (p)-[:CAUSES]->(s:Disease)
WITH DISTINCT d.id AS drug, p.id AS protein, s.id AS disease
WHERE drug > '' AND protein > '' AND disease > ''
RETURN drug, disease, count(*) AS walks
