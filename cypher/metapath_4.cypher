// Meta-path 4: the drug shares an indication with a drug that treats the disease
MATCH (d:Drug)-[t1:TREATS]->(i:Disease) WHERE coalesce(t1.predicted, false) <> true
WITH DISTINCT d.id AS drug, i
MATCH (i)<-[t2:TREATS]-(o:Drug) WHERE coalesce(t2.predicted, false) <> true
WITH DISTINCT drug, i.id AS indication, o
MATCH (o)-[t3:TREATS]->(s:Disease) WHERE coalesce(t3.predicted, false) <> true
WITH DISTINCT drug, indication, o.id AS peer, s.id AS disease
WHERE drug > '' AND indication > '' AND peer > '' AND disease > ''
RETURN drug, disease, count(*) AS walks
