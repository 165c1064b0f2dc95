-- Which article the training sentences have between two words and before two, including none.
WITH tokens AS (
    SELECT
        position, lower(unnest(words)) AS word, generate_subscripts(words, 1) AS word_index
    FROM tagged_sentences
    WHERE split = 'train'
),
neighbours AS (
    SELECT
        word,
        lag(word, 1, '<s>') OVER sentence AS before,
        before IN ('a', 'an', 'the') AS has_article,
        if(has_article, lag(word, 2, '<s>') OVER sentence, before) AS previous,
        lead(word, 1, '<s>') OVER sentence AS following
    FROM tokens
    WINDOW sentence AS (PARTITION BY position ORDER BY word_index)
)
SELECT
    context,
    count(*) FILTER (NOT has_article) AS none_count,
    count(*) FILTER (before IN ('a', 'an')) AS a_count,
    count(*) FILTER (before = 'the') AS the_count
FROM (
    SELECT *, unnest([previous || ' _ ' || word, '_ ' || word || ' ' || following]) AS context
    FROM neighbours
    WHERE word NOT IN ('a', 'an', 'the') AND regexp_matches(word, '[\pL\pN]')
)
GROUP BY context
HAVING count(*) >= 2
ORDER BY context
