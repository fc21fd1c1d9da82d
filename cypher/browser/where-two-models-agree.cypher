// Where two models agree
// Needs $model and $other_model. First come the pairs whose worse rank for the disease is best.
MATCH path = (drug:Drug)-[one:TREATS]->(disease:Disease)
WHERE one.predicted AND one.model = $model
MATCH second = (drug)-[other:TREATS]->(disease)
WHERE other.predicted AND other.model = $other_model
RETURN path, second, one.score AS score, other.score AS other_score,
  CASE WHEN one.disease_rank > other.disease_rank THEN one.disease_rank ELSE other.disease_rank END AS worse_rank
ORDER BY worse_rank, score DESC LIMIT 25
