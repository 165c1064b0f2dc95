-- An instance's weight falls with the share of its pair's edits that the complex wiki explains
-- ("a" → "the"), and with the number of instances in its revision.
WITH sides AS (
    SELECT role, count(*) AS total FROM counted_edits GROUP BY role
),
fix_shares AS (
    SELECT
        source, target,
        least(1, count(*) FILTER (role = 'complex')
            / coalesce(any_value(total) FILTER (role = 'complex'), 1)
            / (count(*) FILTER (role = 'simple') / any_value(total) FILTER (role = 'simple'))
        ) AS fix_share
    FROM counted_edits
    JOIN sides USING (role)
    GROUP BY source, target
)
SELECT
    wiki, revision_id, source, target,
    regexp_extract_all(lower(editor_comment), '\pL{2,}') AS comment_words,
    coalesce(regexp_matches(editor_comment, getvariable('seed_pattern'), 'i'), false) AS in_seed,
    -- Decimal, so that sums do not depend on the order of rows.
    ((1 - fix_share) / sqrt(count(*) OVER (PARTITION BY wiki, revision_id)))::DECIMAL(9, 6) AS weight
FROM counted_edits
JOIN fix_shares USING (source, target)
WHERE role = 'simple'
