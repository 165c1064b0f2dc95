-- Each rewrite's substitutions that look like paraphrases. It does not read the lexicon, so a change
-- of the ranking's settings leaves the corpus as it is.
SELECT
    wiki, revision_id, pair_index,
    sum(
        CASE WHEN family_support > 2 THEN 0.5 WHEN support > 0 THEN 0.25 ELSE 0 END
        + if(greatest(synonym, "similar", broader, defined_by) > 0, 0.5, 0)
    )::DOUBLE AS listed_score,
    count(source) FILTER (support IS NULL) AS unlisted_count
FROM standing_sentences
LEFT JOIN substitutions USING (wiki, revision_id, pair_index)
LEFT JOIN candidate_pairs USING (source, target)
GROUP BY ALL
