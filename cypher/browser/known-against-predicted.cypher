// Known against predicted treatments of a disease
// Needs $disease and $model. Shows up to 8 of each.
MATCH path = (drug:Drug)-[treats:TREATS]->(disease:Disease)
WHERE (disease.id = $disease OR toLower(disease.name) = toLower($disease))
  AND coalesce(treats.predicted, false) <> true
RETURN path, drug.id AS drug_id, 'known' AS kind, treats.score AS score
ORDER BY drug_id LIMIT 8
UNION ALL
MATCH path = (drug:Drug)-[treats:TREATS]->(disease:Disease)
WHERE (disease.id = $disease OR toLower(disease.name) = toLower($disease))
  AND treats.predicted AND treats.model = $model
RETURN path, drug.id AS drug_id, 'predicted' AS kind, treats.score AS score
ORDER BY score DESC LIMIT 8
