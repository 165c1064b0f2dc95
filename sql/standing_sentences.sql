-- The keys of the simple side's distinct rewrites that stood and are whole sentences. No join or
-- aggregate here holds their text, which would not fit in memory for a whole wiki.
SELECT unnest(min({'wiki': wiki, 'revision_id': revision_id, 'pair_index': pair_index}))
FROM (
    SELECT wiki, revision_id, pair_index,
        md5_number(lower(old_sentence || chr(10) || new_sentence)) AS digest
    FROM aligned_sentences
    WHERE role = 'simple'
        -- Almost no rewrite outside these limits scores well.
        AND similarity >= 0.35 AND length(new_sentence) / length(old_sentence) BETWEEN 0.25 AND 1.3
        -- A sentence that the next revision changed again was a draft, or was undone by hand.
        AND revisions_survived IS DISTINCT FROM 0
        AND NOT contains(old_sentence || new_sentence, chr(65532))
        AND regexp_matches(new_sentence, '^[^\p{Ll}].*[.!?]["''”’)]*$')
        AND lower(old_sentence) <> lower(new_sentence)
)
ANTI JOIN (
    SELECT wiki, revision_id FROM revisions WHERE role = 'simple' AND (is_reverted OR is_revert)
    UNION ALL
    SELECT wiki, revision_id FROM edit_fates WHERE role = 'simple' AND fate <> 'stood'
) USING (wiki, revision_id)
GROUP BY digest
