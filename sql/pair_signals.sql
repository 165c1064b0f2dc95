-- The ranker's inputs for each candidate.
SELECT
    pair.*,
    support / max(support) OVER (PARTITION BY source) AS of_best_target,
    old.complexity - new.complexity AS complexity_drop,
    old.zipf AS source_zipf,
    new.zipf AS target_zipf,
    old.simple_ever AS source_ever,
    new.simple_ever + new.complex_ever AS target_ever,
    new.simple_now / new.simple_ever AS target_kept,
    coalesce(p_spam, 0) AS p_spam,
    coalesce(fix_share, 0) AS fix_share
FROM candidate_pairs AS pair
JOIN phrase_complexity AS old ON old.phrase = pair.source
JOIN phrase_complexity AS new ON new.phrase = pair.target
LEFT JOIN spam_estimates USING (source, target)
LEFT JOIN em_ranking USING (source, target)
ORDER BY source, target
