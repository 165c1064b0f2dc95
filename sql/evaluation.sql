-- attested@k: how many of a method's top k pairs stand in the reference lists.
SELECT
    method,
    k,
    count(rank) AS pairs,
    count(*) FILTER (rank <= k) AS top_pairs,
    if(has_lists, count(*) FILTER (rank <= k AND is_listed), NULL) AS attested,
    if(has_lists, 1 - attested / nullif(top_pairs, 0), NULL) AS unlisted_share
FROM methods
CROSS JOIN depths
CROSS JOIN (SELECT count(*) > 0 AS has_lists FROM listed)
LEFT JOIN rankings USING (method)
LEFT JOIN (SELECT *, true AS is_listed FROM listed) USING (source, target)
GROUP BY position, method, k, has_lists
ORDER BY position, k
