// Candidates for a drug
// Needs $drug, an id or a name, and $model.
MATCH path = (drug:Drug)-[treats:TREATS]->(:Disease)
WHERE (drug.id = $drug OR toLower(drug.name) = toLower($drug))
  AND treats.predicted AND treats.model = $model
RETURN path, treats.score AS score
ORDER BY score DESC LIMIT 15
