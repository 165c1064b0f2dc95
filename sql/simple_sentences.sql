-- A fixed sample of the simple wiki's current sentences. Its size bounds the start-up of `suggest`.
SELECT DISTINCT sentence
FROM topic_sentences
WHERE role = 'simple' AND final_position IS NOT NULL
ORDER BY hash(sentence), sentence
LIMIT 250000
