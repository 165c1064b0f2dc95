-- The phrases with an edit rate on both sides: the ones edited most, and the lexicon's others.
SELECT source, f_s, f_c, simple_editing, simple_containing, complex_editing, complex_containing,
    best.target, best.score,
    row_number() OVER (ORDER BY simple_editing DESC, source) <= 1500 AS is_plotted
FROM topic_counts
LEFT JOIN (
    SELECT source, arg_min(target, rank) AS target, max(score) AS score FROM lexicon GROUP BY source
) AS best USING (source)
WHERE f_c IS NOT NULL
QUALIFY is_plotted OR best.target IS NOT NULL
ORDER BY simple_editing DESC, source
