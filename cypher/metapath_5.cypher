// Meta-path 5: the drug treats a disease that shares a protein with the disease
MATCH (d:Drug)-[t:TREATS]->(i:Disease) WHERE coalesce(t.predicted, false) <> true
WITH DISTINCT d.id AS drug, i
MATCH (i)<-[:CAUSES]-(p:Protein)
WITH DISTINCT drug, i.id AS indication, p
MATCH (p)-[:CAUSES]->(s:Disease)
WITH DISTINCT drug, indication, p.id AS protein, s.id AS disease
WHERE drug > '' AND indication > '' AND protein > '' AND disease > ''
RETURN drug, disease, count(*) AS walks
