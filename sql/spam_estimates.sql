-- P(o4 | A → a): the share of a pair's edits that were undone. A rare pair is smoothed toward its
-- target's share in both wikis, since vandals write the same few words over anything.
WITH pairs AS (
    SELECT
        role, source, target,
        count(*) AS instances,
        count(*) FILTER (fate = 'reverted') AS reverted,
        count(*) FILTER (fate = 'changed back') AS changed_back
    FROM edit_fates
    WHERE fate <> 'restoring'
    GROUP BY ALL
),
targets AS (
    SELECT target, sum(reverted + changed_back) / (sum(instances) + 1) AS target_share
    FROM pairs
    GROUP BY target
)
SELECT *, (reverted + changed_back + 2 * target_share) / (instances + 2) AS p_spam
FROM pairs
JOIN targets USING (target)
WHERE role = 'simple'
ORDER BY p_spam DESC, source, target
