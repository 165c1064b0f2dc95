-- Aggregates of the substitutions, for each pair.
WITH in_context AS (
    SELECT
        source, target, wiki, page_id, revision_id, similarity, editor_comment,
        pair_index, derivation,
        -- A text pair has no editor, comment or later revision, so it is left out of those shares.
        NOT starts_with(wiki, 'pairs:') AS is_wiki,
        coalesce(contributor, '') AS contributor,
        old_sentence[:source_start] AS old_left,
        new_sentence[:target_start] AS new_left,
        old_sentence[source_start + length(source_text) + 1:] AS old_right,
        new_sentence[target_start + length(target_text) + 1:] AS new_right,
        -- A sentence-initial capital is not evidence of a name.
        if(regexp_matches(old_left, '(^|[.!?]"? )"?$'), 2, 1) AS old_from,
        if(regexp_matches(new_left, '(^|[.!?]"? )"?$'), 2, 1) AS new_from,
        source_text[old_from:] <> source[old_from:] OR target_text[new_from:] <> target[new_from:]
            AS capitalized,
        coalesce(revisions_survived <= 1, false) AS short_lived
    FROM substitutions
    JOIN (FROM aligned_sentences WHERE role = 'simple') USING (wiki, page_id, revision_id, pair_index)
    JOIN revisions USING (role, wiki, page_id, revision_id)
),
edits AS MATERIALIZED (
    SELECT
        source, target, wiki, page_id, revision_id, contributor, capitalized, short_lived,
        pair_index, derivation, is_wiki,
        is_negated(old_left || old_right) <> is_negated(new_left || new_right) AS negated,
        similarity::DECIMAL(9, 6) AS similarity,
        regexp_extract(lower(old_left[-30:]), '\S* ?$') AS word_before,
        regexp_extract(old_right[:30], '^ ?\S*') AS word_after,
        old_left[-12:] = new_left[-12:] AND old_right[:12] = new_right[:12] AS anchored,
        coalesce(regexp_matches(editor_comment, getvariable('seed_pattern'), 'i'), false)
            AS seed_comment,
        coalesce(list_has_any(
            regexp_extract_all(lower(editor_comment), '\pL{2,}'),
            (SELECT list(word) FROM trusted_comments)
        ), false) AS grown_comment,
        -- A revision is trusted for this pair only if it holds another top pair.
        coalesce(top_pairs <> [source || ' → ' || target], false) AS trusted_revision
    FROM in_context
    LEFT JOIN trusted_revisions USING (wiki, revision_id)
),
editors AS (
    SELECT
        contributor,
        count(DISTINCT revision_id) AS made,
        count(DISTINCT revision_id) FILTER (seed_comment OR grown_comment) AS declared
    FROM edits
    WHERE is_wiki
    GROUP BY contributor
)
SELECT
    source, target,
    count(*) AS instances,
    count(DISTINCT (wiki, page_id)) AS topics,
    count(DISTINCT contributor) FILTER (is_wiki) AS contributors,
    count(DISTINCT (word_before, word_after)) AS contexts,
    -- One formula pasted over many pages, or one editor's habit, is one piece of evidence.
    least(
        least(count(DISTINCT (wiki, page_id)) FILTER (is_wiki), contributors)
            + count(DISTINCT (wiki, page_id, pair_index)) FILTER (NOT is_wiki),
        contexts
    ) AS support,
    avg(negated::INT) AS negated,
    avg((derivation = 'split')::INT) AS split,
    avg((derivation = 'set phrase')::INT) AS set_phrase,
    avg(capitalized::INT) AS capitalized,
    greatest(
        count_if(word_after = ' of'), count_if(word_after = ' to'), count_if(word_after = ' from')
    ) / (instances + 1) AS bound,
    avg(anchored::INT) AS anchored,
    avg(similarity) AS similarity,
    avg(short_lived::INT) FILTER (is_wiki) AS short_lived,
    avg(seed_comment::INT) FILTER (is_wiki) AS seed_comment,
    avg(grown_comment::INT) FILTER (is_wiki) AS grown_comment,
    avg(trusted_revision::INT) FILTER (is_wiki) AS trusted_revision,
    avg(((declared - (seed_comment OR grown_comment)::INT) / (made + 4))::DECIMAL(9, 6))
        FILTER (is_wiki) AS editor_record
FROM edits
LEFT JOIN editors USING (contributor)
GROUP BY source, target
ORDER BY source, target
