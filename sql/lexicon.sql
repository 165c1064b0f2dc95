-- The scored pairs, each with up to five edits that stood, from different topics.
WITH by_topic AS (
    SELECT
        source, target,
        -- The least changed sentence shows the edit best.
        min((-similarity, length(old_sentence), {
            'title': title,
            'revision_id': revision_id,
            'url': index_page || '?diff=' || revision_id,
            'old_sentence': old_sentence,
            'new_sentence': new_sentence,
            'source_start': source_start,
            'target_start': target_start,
            'origin': wiki
        })) AS best
    FROM substitutions
    SEMI JOIN scored_pairs USING (source, target)
    JOIN (FROM aligned_sentences WHERE role = 'simple') USING (wiki, page_id, revision_id, pair_index)
    JOIN revisions USING (role, wiki, page_id, revision_id)
    LEFT JOIN index_pages USING (wiki)
    GROUP BY source, target, wiki, page_id
),
evidence AS (
    SELECT source, target, [best[3] FOR best IN min(best, 5)] AS examples
    FROM by_topic
    GROUP BY source, target
)
SELECT row_number() OVER (ORDER BY score DESC, support DESC, source, target) AS rank, *
FROM scored_pairs
JOIN evidence USING (source, target)
ORDER BY rank
