-- The outcome of each edit. Only an edit that stood is evidence for the lexicon.
-- An edit that is undone by hand, among other changes, leaves no exact revert. It shows as
-- A → a meeting a → A in one topic, or as a sentence that is gone after a comment such as "rv".
WITH history AS (
    SELECT
        role, wiki, revision_id, position, contributor, editor_comment,
        -- Section names, link targets, quoted page text and the page's own subject are not evidence.
        regexp_replace(editor_comment, '\[\[[^\]|]*(\||\]\])', '', 'g') AS own_words,
        coalesce(
            regexp_matches(
                regexp_replace(comment, '/\*.*?(\*/|$)', '', 'g'),
                '^ *(\[\[[^\]]*\|)?(undid|undo|revert(ed|ing))\b', 'i'
            )
            OR regexp_matches(own_words, '\b(rvv?|rvt|revert(ed|ing)?|undid|undo)\b', 'i')
            OR regexp_matches(own_words, '\bvandal(s|i[sz][a-z]+)?\b', 'i')
                AND title NOT ILIKE '%vandal%',
            false
        ) AS says_undo,
        min(position) FILTER (says_undo) OVER (
            PARTITION BY role, wiki, page_id ORDER BY position
            ROWS BETWEEN 1 FOLLOWING AND 5 FOLLOWING
        ) - position AS revisions_to_undo
    FROM revisions
),
edits AS (
    SELECT edit.*, history.* EXCLUDE (role, wiki, revision_id, own_words), revisions_survived
    FROM edit_instances AS edit
    JOIN history USING (role, wiki, revision_id)
    JOIN aligned_sentences USING (role, wiki, revision_id, pair_index)
),
opposites AS (
    SELECT
        role, wiki, page_id, target AS source, source AS target,
        min(position) AS first_opposite,
        max(position) FILTER (NOT is_reverted AND NOT is_revert) AS last_opposite
    FROM edits
    GROUP BY ALL
)
SELECT
    edits.*,
    CASE
        WHEN is_reverted THEN 'reverted'
        WHEN is_revert OR says_undo THEN 'restoring'
        WHEN last_opposite > position OR revisions_survived < revisions_to_undo THEN 'changed back'
        WHEN first_opposite < position THEN 'restoring'
        ELSE 'stood'
    END AS fate
FROM edits
LEFT JOIN opposites USING (role, wiki, page_id, source, target)
