-- Each role's wikis, and a deterministic sample of its current text with its reading grade.
WITH samples AS (
    SELECT role, min_by(sentence, hash(sentence), 2000) AS sentences
    FROM topic_sentences
    WHERE final_position IS NOT NULL
    GROUP BY role
)
SELECT
    role,
    coalesce((
        SELECT list(DISTINCT wiki ORDER BY wiki) FROM dump
        WHERE dump.role = roles.role AND NOT starts_with(wiki, 'pairs:')
    ), []) AS wikis,
    coalesce(array_to_string(sentences, ' '), '') AS sample,
    compute_grade(sample, len(sentences)) AS grade
FROM (VALUES ('simple'), ('complex')) AS roles (role)
LEFT JOIN samples USING (role)
ORDER BY role DESC
