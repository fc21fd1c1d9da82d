// Candidates for a disease
// Needs $disease, an id or a name, and $model.
MATCH path = (:Drug)-[treats:TREATS]->(disease:Disease)
WHERE (disease.id = $disease OR toLower(disease.name) = toLower($disease))
  AND treats.predicted AND treats.model = $model
RETURN path, treats.score AS score
ORDER BY score DESC LIMIT 15
