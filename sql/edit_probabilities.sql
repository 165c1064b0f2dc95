-- Section 2.1 of the paper. o1 is a fix and o2 a simplification.
WITH operations AS (
    SELECT
        source, f_s, f_c,
        getvariable('alpha') * f_c AS p_fix,
        -- Rounded, so that equal fractions tie and a zero difference is exactly 0.
        round(greatest(0, f_s - p_fix), 14) AS p_simplify
    FROM topic_counts
    WHERE simple_containing >= (SELECT topics FROM topic_floors WHERE role = 'simple')
        AND complex_containing >= (SELECT topics FROM topic_floors WHERE role = 'complex')
),
shares AS (
    SELECT
        role, source, target,
        count(*) AS instances,
        count(*) / sum(count(*)) OVER (PARTITION BY role, source) AS share
    FROM counted_edits
    SEMI JOIN operations USING (source)
    GROUP BY role, source, target
),
any_operation AS (
    SELECT source, target, instances, share AS p_target FROM shares WHERE role = 'simple'
),
fixes AS (
    SELECT source, target, share AS share_of_fixes FROM shares WHERE role = 'complex'
),
solved AS (
    SELECT
        *,
        coalesce(share_of_fixes, 0) AS p_target_given_fix,
        (p_target - p_fix * p_target_given_fix) / nullif(p_simplify, 0)
            AS p_target_given_simplify_raw,
        if(p_target_given_simplify_raw < 0, 0, p_target_given_simplify_raw) AS clipped
    FROM operations
    JOIN any_operation USING (source)
    LEFT JOIN fixes USING (source, target)
)
SELECT *, round(clipped / sum(clipped) OVER (PARTITION BY source), 12) AS p_target_given_simplify
FROM solved
ORDER BY p_simplify DESC, source, p_target_given_simplify DESC, target
