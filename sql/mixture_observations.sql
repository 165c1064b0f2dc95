-- Each pair's observations for EM, in topics, and the closed-form initial rates.
WITH observed AS (
    SELECT
        source, target,
        count(*) FILTER (role = 'simple' AND stood) AS stood,
        count(*) FILTER (role = 'simple' AND NOT stood) AS undone,
        count(*) FILTER (role = 'complex' AND stood) AS fixed
    FROM (
        SELECT role, wiki, page_id, source, target, bool_or(fate = 'stood') AS stood
        FROM edit_fates
        SEMI JOIN topic_counts USING (source)
        WHERE fate <> 'restoring'
        GROUP BY ALL
    )
    GROUP BY ALL
)
SELECT
    observed.*,
    simple_containing,
    complex_containing,
    coalesce(closed.f_c * p_target_given_fix, 0) AS fix_rate,
    coalesce(p_simplify * p_target_given_simplify, stood / simple_containing) AS simplify_rate
FROM observed
JOIN topic_counts USING (source)
LEFT JOIN edit_probabilities AS closed USING (source, target)
WHERE stood + undone > 0
ORDER BY source, target
