-- The simple side's edits that stood.
SELECT * EXCLUDE (role, shard, is_reverted, is_revert)
FROM edit_instances
SEMI JOIN (FROM edit_fates WHERE fate = 'stood')
    USING (role, wiki, revision_id, pair_index, source_start)
WHERE role = 'simple'
