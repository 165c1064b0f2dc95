-- The rewrites that scored well, split by topic into 80% train, 10% dev and 10% test.
WITH assigned AS (
    SELECT *, CASE md5_number(title) % 10 WHEN 0 THEN 'test' WHEN 1 THEN 'dev' ELSE 'train' END AS split
    FROM scored_sentences
    JOIN (
        SELECT wiki, page_id, min(title) AS title FROM revisions WHERE role = 'simple' GROUP BY ALL
    ) USING (wiki, page_id)
),
-- A sentence that several topics hold stays in one split, so that no test sentence is trained on.
sentence_splits AS (
    SELECT sentence, max(split) AS split
    FROM (SELECT unnest([hash(complex), hash(simple)]) AS sentence, split FROM assigned)
    GROUP BY sentence
)
SELECT
    assigned.*,
    CASE sign(simple_sentences - complex_sentences)
        WHEN 1 THEN 'split' WHEN -1 THEN 'merge' ELSE 'rewrite'
    END AS operation,
    round(compute_grade(complex, complex_sentences), 1) AS complex_grade,
    round(compute_grade(simple, simple_sentences), 1) AS simple_grade,
    index_page || '?diff=' || revision_id AS url,
    attribution
FROM assigned
SEMI JOIN sentence_splits AS old ON old.sentence = hash(complex) AND old.split = assigned.split
SEMI JOIN sentence_splits AS new ON new.sentence = hash(simple) AND new.split = assigned.split
JOIN attributions USING (wiki)
LEFT JOIN index_pages USING (wiki)
ORDER BY score DESC, wiki, revision_id, pair_index
