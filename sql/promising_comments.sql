-- Comment words whose revisions hold a top pair significantly more often than other untrusted ones.
WITH untrusted AS (
    SELECT
        any_value(comment_words) AS words,
        bool_or(top_pairs.source IS NOT NULL) AS has_top_pair
    FROM weighted_edits
    ANTI JOIN added_revisions USING (wiki, revision_id)
    LEFT JOIN top_pairs USING (source, target)
    WHERE NOT in_seed
    GROUP BY wiki, revision_id
),
words AS (
    SELECT word, count(*) AS revisions, count(*) FILTER (has_top_pair) AS hits
    FROM (SELECT unnest(list_distinct(words)) AS word, has_top_pair FROM untrusted)
    GROUP BY word
)
SELECT
    word,
    revisions,
    -- Three standard errors below the observed share, since thousands of words are tried.
    (hits - 3 * sqrt(hits * (1 - hits / revisions))) / revisions
        / ((all_hits - hits + 1) / (all_revisions - revisions + 1)) AS lift
FROM words, (SELECT count(*) AS all_revisions, count_if(has_top_pair) AS all_hits FROM untrusted)
WHERE hits >= 5 AND lift >= 1.5
ORDER BY lift DESC, word
LIMIT 10
