-- From revisions to pairs. Within a unit, a stage less the reasons under it is the next stage.
WITH counted AS (
    SELECT role, entry.key AS reason, entry.value AS count, code, table_name
    FROM (SELECT role, unnest(map_entries(counts)) AS entry FROM dump)
    JOIN drop_reasons ON reason = entry.key
),
repeated AS (
    SELECT role, count FROM counted WHERE code = 'DUPLICATE_REVISION'
    UNION ALL
    SELECT role, 1 FROM shards.revisions ANTI JOIN revisions USING (role, shard, wiki, page_id, revision_id)
),
pairs AS (SELECT DISTINCT source, target FROM substitutions),
terms (step, label, role, count) AS (
    SELECT 10, 'Revisions read', role, revisions FROM dump
    UNION ALL
    SELECT 11, 'repeated', role, count FROM repeated
    UNION ALL
    SELECT 11, 'of other pages than the mined articles', role, count
    FROM (
        SELECT role, revisions AS count FROM dump
        UNION ALL SELECT role, -count FROM repeated
        UNION ALL SELECT role, -count(*) FROM revisions GROUP BY role
    )
    UNION ALL
    SELECT 12, 'Revisions of articles', role, count(*) FROM revisions GROUP BY role
    UNION ALL
    SELECT 13, 'first versions, imported or unreadable', role, count(*) - count(previous_revision_id)
    FROM revisions GROUP BY role
    UNION ALL
    SELECT 14, 'Revisions compared', role, count(previous_revision_id) FROM revisions GROUP BY role
    UNION ALL
    SELECT 20, 'Differences in aligned sentences', role, count
    FROM (
        SELECT role, count FROM counted WHERE table_name = 'edit_instances'
        UNION ALL SELECT role, count(*) FROM edit_fates GROUP BY role
    )
    UNION ALL
    SELECT 21, split_part(reason, ': ', 2), role, count FROM counted WHERE table_name = 'edit_instances'
    UNION ALL
    SELECT 22, 'Edits of one to five words', role, count(*) FROM edit_fates GROUP BY role
    UNION ALL
    SELECT 23, fate, role, count(*) FROM edit_fates WHERE fate <> 'stood' GROUP BY ALL
    UNION ALL
    SELECT 24, 'Edits that stood', role, count(*) FILTER (fate = 'stood') FROM edit_fates GROUP BY role
    UNION ALL
    SELECT 30, 'Distinct pairs', 'simple', count(*) FROM pairs
    UNION ALL
    SELECT 31, 'names, facts, spelling, grammar or chance', 'simple', count(*)
    FROM pairs ANTI JOIN candidate_pairs USING (source, target)
    UNION ALL
    SELECT 32, 'Candidate pairs', 'simple', count(*) FROM candidate_pairs
    UNION ALL
    SELECT 33, 'low confidence, or often undone', 'simple', count(*)
    FROM candidate_pairs ANTI JOIN lexicon USING (source, target)
    UNION ALL
    SELECT 34, 'Pairs in the lexicon', 'simple', count(*) FROM lexicon
)
SELECT
    ['Revisions', 'Edits', 'Pairs'][step // 10] AS unit,
    step % 2 = 0 AS is_stage,
    label,
    (sum(count) FILTER (role = 'simple'))::BIGINT AS simple,
    (sum(count) FILTER (role = 'complex'))::BIGINT AS complex
FROM terms
GROUP BY step, label
HAVING is_stage OR sum(count) > 0
ORDER BY step, sum(count) DESC, label
