-- How many pairs the top k of two methods share.
WITH tops AS (
    SELECT k, method, source, target FROM rankings JOIN depths ON rank <= k
),
shared AS (
    SELECT k, one.method, two.method AS other, count(*) AS pairs
    FROM tops AS one
    JOIN tops AS two USING (k, source, target)
    GROUP BY ALL
)
SELECT k, method, other, coalesce(pairs, 0) AS shared
FROM methods
CROSS JOIN (SELECT method AS other, position AS other_position FROM methods)
CROSS JOIN depths
LEFT JOIN shared USING (k, method, other)
ORDER BY k, position, other_position
