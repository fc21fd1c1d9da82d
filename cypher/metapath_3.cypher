// Meta-path 3: the drug shares a target with a drug that treats the disease
MATCH (o:Drug)-[t:TREATS]->(s:Disease) WHERE coalesce(t.predicted, false) <> true
WITH DISTINCT o, s.id AS disease
MATCH (o)-[:BINDS]->(p:Protein)
WITH DISTINCT p, o.id AS peer, disease
MATCH (p)<-[:BINDS]-(d:Drug)
WITH DISTINCT d.id AS drug, p.id AS protein, peer, disease
WHERE drug > '' AND protein > '' AND peer > '' AND disease > ''
RETURN drug, disease, count(*) AS walks
