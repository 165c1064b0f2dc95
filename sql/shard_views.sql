-- The shards' tables as one corpus. `shards.*` are the rows as stored. A revision counts once, even
-- if several shards hold it (overlapping files) or several pages do (histories merged mid-dump).

-- Keep the copy that was compared with the nearest earlier revision, then the one with the longest
-- history. A revert that any copy recorded is kept.
CREATE VIEW shards.repeated_revisions AS
SELECT
    role, wiki, revision_id,
    arg_max((shard, page_id), (coalesce(previous_revision_id, -1), position, shard, -page_id))
        AS kept_copy,
    bool_or(is_reverted) AS ever_reverted,
    bool_or(is_revert) AS ever_revert
FROM shards.revisions
SEMI JOIN (
    SELECT role, wiki, revision_id FROM shards.revisions GROUP BY ALL HAVING count(*) > 1
) USING (role, wiki, revision_id)
GROUP BY ALL;

CREATE MACRO shards.deduplicate(name) AS TABLE
SELECT * EXCLUDE (kept_copy)
FROM query_table(name)
LEFT JOIN shards.repeated_revisions USING (role, wiki, revision_id)
WHERE kept_copy IS NULL OR kept_copy = (shard, page_id);

CREATE MACRO shards.deduplicate_with_flags(name) AS TABLE
SELECT * EXCLUDE (ever_reverted, ever_revert) REPLACE (
    coalesce(ever_reverted, is_reverted) AS is_reverted,
    coalesce(ever_revert, is_revert) AS is_revert
)
FROM shards.deduplicate(name);

CREATE VIEW shards.repeated_topics AS
SELECT role, wiki, page_id, arg_max(shard, (timestamp, revision_id, shard)) AS newest_shard
FROM shards.revisions
GROUP BY ALL
HAVING min(shard) <> max(shard);

CREATE VIEW corpus.dump AS FROM shards.dump;

CREATE VIEW corpus.revisions AS FROM shards.deduplicate_with_flags('shards.revisions');

CREATE VIEW corpus.edit_instances AS FROM shards.deduplicate_with_flags('shards.edit_instances');

CREATE VIEW corpus.aligned_sentences AS
SELECT * EXCLUDE (ever_reverted, ever_revert) FROM shards.deduplicate('shards.aligned_sentences');

CREATE VIEW corpus.topic_sentences AS
FROM shards.topic_sentences ANTI JOIN shards.repeated_topics USING (role, wiki, page_id)
UNION ALL BY NAME
SELECT * EXCLUDE (newest_shard) REPLACE (
    if(shard = newest_shard, final_position, NULL) AS final_position
)
FROM shards.topic_sentences JOIN shards.repeated_topics USING (role, wiki, page_id)
QUALIFY row_number() OVER (
    PARTITION BY role, wiki, page_id, sentence ORDER BY shard = newest_shard DESC, shard
) = 1;
