-- The edits that counted_edits drops, by reason.
SELECT
    count(*) FILTER (is_reverted) AS "dropped/reverted",
    count(*) FILTER (is_revert AND NOT is_reverted) AS "dropped/part_of_revert"
FROM edit_instances
WHERE NOT getvariable('count_reverts')
