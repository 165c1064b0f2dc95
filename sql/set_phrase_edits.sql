-- Rewrites of set phrases, which a word-by-word comparison cuts apart at a word that both sides
-- share: "in order to" → "to". The replacement is what lies between the phrase's two neighbours.
WITH standing AS (
    SELECT wiki, page_id, revision_id, pair_index, old_sentence, new_sentence
    FROM aligned_sentences
    SEMI JOIN (FROM revisions WHERE NOT is_reverted AND NOT is_revert)
        USING (role, wiki, revision_id)
    ANTI JOIN (FROM edit_fates WHERE fate <> 'stood') USING (role, wiki, revision_id)
    WHERE role = 'simple'
),
occurrences AS (
    SELECT *, unnest(regexp_extract_all(
        old_sentence,
        '(?i:\b(?:in|on|by|with|at|for|as|so) )(?:the |an? )?[a-z]+ (?:of|to|with|for|that|as)\b'
        || '|(?i:\ban? )[a-z]+ of\b|\b(?:the fact that|whether or not|so as to)\b'
    )) AS source_text
    FROM standing
),
anchored AS (
    SELECT DISTINCT
        *,
        strpos(old_sentence, source_text) - 1 AS source_start,
        regexp_extract(old_sentence[:source_start], '\S+ $') AS word_before,
        regexp_extract(old_sentence[source_start + length(source_text) + 1:], '^ [\w-]+')
            AS word_after
    FROM occurrences
    WHERE NOT contains(lower(new_sentence), lower(source_text))
),
located AS (
    SELECT
        *,
        if(source_start = 0, 0, strpos(new_sentence, word_before) + length(word_before) - 1)
            AS target_start,
        split_part(new_sentence[target_start + 1:], word_after, 1) AS target_text,
        lower(source_text) AS source,
        lower(target_text) AS target
    FROM anchored
    WHERE word_after <> '' AND (source_start = 0 OR contains(new_sentence, word_before))
)
SELECT
    wiki, page_id, revision_id, pair_index, source, target, source_text, target_text,
    source_start, target_start, 'set phrase' AS derivation
FROM located
WHERE starts_with(new_sentence[target_start + length(target_text) + 1:], word_after)
    AND regexp_full_match(target, '[a-z]+( [a-z]+){0,2}')
    -- Without these tests, any changed noun between two prepositions would make a set phrase.
    AND CASE
        WHEN regexp_matches(source, '^an? ') THEN regexp_full_match(target, '(a lot|lots) of')
        WHEN regexp_matches(source, ' (the|an?) ') THEN NOT regexp_matches(target, '\b(the|an?)\b')
        ELSE true
    END
QUALIFY count(*) OVER (PARTITION BY source) > 1 OR regexp_full_match(source, '(in|on|with) \w+ \w+')
