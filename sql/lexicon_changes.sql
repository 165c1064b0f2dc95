-- How scores differ from the previous lexicon's. A rank also moves when only other pairs change.
SELECT
    source,
    target,
    CASE
        WHEN earlier.rank IS NULL THEN 'appeared'
        WHEN later.rank IS NULL THEN 'disappeared'
        WHEN later.score > earlier.score THEN 'rose'
        ELSE 'fell'
    END AS change,
    later.rank,
    earlier.rank AS previous_rank,
    later.score,
    earlier.score AS previous_score
FROM lexicon AS later
FULL JOIN previous_lexicon AS earlier USING (source, target)
WHERE greatest(later.score, earlier.score) >= getvariable('likely_score')
    AND coalesce(abs(later.score - earlier.score), 1) >= getvariable('min_score_change')
ORDER BY later.rank NULLS LAST, earlier.rank
