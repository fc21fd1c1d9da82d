// Meta-path 4: the drug shares an indication with a drug that treats the disease
MATCH (d:Drug)-[t1:TREATS]->(i:Disease) WHERE NOT coalesce(t1.predicted, false)
WITH DISTINCT d.id AS drug, i
MATCH (i)<-[t2:TREATS]-(o:Drug) WHERE NOT coalesce(t2.predicted, false)
WITH DISTINCT drug, i.id AS indication, o
MATCH (o)-[t3:TREATS]->(s:Disease) WHERE NOT coalesce(t3.predicted, false)
WITH DISTINCT drug, indication, o.id AS peer, s.id AS disease
WHERE drug > '' AND indication > '' AND peer > '' AND disease > ''
RETURN drug, disease, count(*) AS walks
