// Best candidates overall
// Needs $model.
MATCH path = (:Drug)-[treats:TREATS]->(:Disease)
WHERE treats.predicted AND treats.model = $model
RETURN path, treats.score AS score
ORDER BY score DESC LIMIT 25
