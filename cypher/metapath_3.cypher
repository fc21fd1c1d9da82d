// Meta-path 3: the drug shares a target with a drug that treats the disease
MATCH (d:Drug)-[:BINDS]->(p:Protein)
MATCH (p)<-[:BINDS]-(o:Drug)
MATCH (o)-[t:TREATS]->(s:Disease) WHERE NOT coalesce(t.predicted, false)
WITH DISTINCT d.id AS drug, p.id AS protein, o.id AS peer, s.id AS disease
WHERE drug > '' AND protein > '' AND peer > '' AND disease > ''
RETURN drug, disease, count(*) AS walks
