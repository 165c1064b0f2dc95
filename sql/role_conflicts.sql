-- One revision that both roles hold. The title and time tell apart two wikis on one host.
SELECT wiki, title, simple.shard, complex.shard
FROM (FROM shards.revisions WHERE role = 'simple') AS simple
JOIN (FROM shards.revisions WHERE role = 'complex') AS complex
USING (wiki, page_id, revision_id, title, timestamp)
ORDER BY ALL
LIMIT 1
