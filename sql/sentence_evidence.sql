-- Each rewrite's text, with its row of sql/sentence_substitutions.sql.
SELECT
    wiki, page_id, revision_id, pair_index, similarity, listed_score, unlisted_count,
    old_sentence AS complex,
    new_sentence AS simple,
    is_negated(complex) <> is_negated(simple) AS changes_negation
FROM (FROM aligned_sentences WHERE role = 'simple')
JOIN sentence_substitutions USING (wiki, revision_id, pair_index)
