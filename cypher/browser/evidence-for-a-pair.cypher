// Evidence for a pair
// Needs $drug and $disease. Up to 10 paths of each kind, through known edges only.
// `graphrepo explain` ranks the paths, and follows every edge type.
MATCH path = (drug:Drug)-[:BINDS]->(:Protein)-[:CAUSES]->(disease:Disease)
WHERE (drug.id = $drug OR toLower(drug.name) = toLower($drug))
  AND (disease.id = $disease OR toLower(disease.name) = toLower($disease))
RETURN path, 'a target is linked to the disease' AS evidence LIMIT 10
UNION ALL
MATCH path = (drug:Drug)-[:BINDS]->(:Protein)<-[:BINDS]-(other:Drug)-[treats:TREATS]->(disease:Disease)
WHERE (drug.id = $drug OR toLower(drug.name) = toLower($drug))
  AND (disease.id = $disease OR toLower(disease.name) = toLower($disease))
  AND other.id <> drug.id AND coalesce(treats.predicted, false) <> true
RETURN path, 'shares a target with a treatment' AS evidence LIMIT 10
UNION ALL
MATCH path = (drug:Drug)-[treats:TREATS]->(other:Disease)<-[:CAUSES]-(:Protein)-[:CAUSES]->(disease:Disease)
WHERE (drug.id = $drug OR toLower(drug.name) = toLower($drug))
  AND (disease.id = $disease OR toLower(disease.name) = toLower($disease))
  AND other.id <> disease.id AND coalesce(treats.predicted, false) <> true
RETURN path, 'treats a disease with a protein in common' AS evidence LIMIT 10
UNION ALL
MATCH path = (drug:Drug)-[first:TREATS]->(shared:Disease)<-[second:TREATS]-(other:Drug)-[third:TREATS]->(disease:Disease)
WHERE (drug.id = $drug OR toLower(drug.name) = toLower($drug))
  AND (disease.id = $disease OR toLower(disease.name) = toLower($disease))
  AND other.id <> drug.id AND shared.id <> disease.id
  AND coalesce(first.predicted, false) <> true AND coalesce(second.predicted, false) <> true
  AND coalesce(third.predicted, false) <> true
RETURN path, 'shares a use with a treatment' AS evidence LIMIT 10
