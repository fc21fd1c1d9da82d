// Drugs that share a target with a drug
// Needs $drug. Targets that few drugs bind come first.
MATCH (drug:Drug)
WHERE drug.id = $drug OR toLower(drug.name) = toLower($drug)
MATCH path = (drug)-[:BINDS]->(target:Protein)<-[:BINDS]-(other:Drug)
WHERE other.id <> drug.id
RETURN path, other.id AS other_id, COUNT { MATCH (:Drug)-[:BINDS]->(target) } AS binders
ORDER BY binders, other_id LIMIT 40
