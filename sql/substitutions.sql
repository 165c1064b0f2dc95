-- The edits that stood, cut into their parts, and the set phrases in place of their fragments.
WITH parts AS (
    SELECT
        wiki, page_id, revision_id, pair_index,
        coalesce(source_part, source) AS source,
        coalesce(target_part, target) AS target,
        coalesce(source_text[source_offset + 1:source_offset + length(source_part)], source_text)
            AS source_text,
        coalesce(target_text[target_offset + 1:target_offset + length(target_part)], target_text)
            AS target_text,
        source_start + coalesce(source_offset, 0) AS source_start,
        target_start + coalesce(target_offset, 0) AS target_start,
        coalesce(derivation, 'whole') AS derivation
    FROM standing_edits
    LEFT JOIN pair_parts USING (source, target)
)
FROM parts
WHERE source <> target AND NOT EXISTS (
    FROM set_phrase_edits AS phrase
    WHERE phrase.wiki = parts.wiki AND phrase.revision_id = parts.revision_id
        AND phrase.pair_index = parts.pair_index
        AND parts.source_start < phrase.source_start + length(phrase.source)
        AND phrase.source_start < parts.source_start + length(parts.source)
)
UNION ALL BY NAME
FROM set_phrase_edits
QUALIFY row_number() OVER (
    PARTITION BY wiki, revision_id, pair_index, source_start ORDER BY source
) = 1
ORDER BY wiki, revision_id, pair_index, source_start
