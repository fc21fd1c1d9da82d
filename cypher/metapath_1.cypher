// Meta-path 1: the drug treats the disease
MATCH (d:Drug)-[t:TREATS]->(s:Disease) WHERE coalesce(t.predicted, false) <> true
WITH DISTINCT d.id AS drug, s.id AS disease
WHERE drug > '' AND disease > ''
RETURN drug, disease, count(*) AS walks
