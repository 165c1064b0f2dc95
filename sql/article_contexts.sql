-- P(a | context) for the paper's ten classes of context, from the training sentences.

-- Neighbouring articles are masked, as they will be when a text is restored.
WITH padded AS (
    SELECT
        words,
        ['<s>', '<s>']
            || [if(lower(word) IN ('a', 'an', 'the'), '##', lower(word)) FOR word IN words]
            || ['<s>', '<s>'] AS w,
        ['<s>', '<s>'] || tags || ['<s>', '<s>'] AS t
    FROM tagged_sentences
    WHERE split = 'train'
),

articles AS (
    SELECT w, t, lower(word) <> 'the' AS is_a, position + 2 AS i
    FROM (SELECT w, t, unnest(words) AS word, generate_subscripts(words, 1) AS position FROM padded)
    WHERE lower(word) IN ('a', 'an', 'the')
),

contexts AS (
    UNPIVOT (
        SELECT
            is_a,
            w[i - 2] || ' ' || w[i - 1] AS "W W ART",
            w[i - 1] || ' ' || w[i + 1] AS "W ART W",
            w[i + 1] || ' ' || w[i + 2] AS "ART W W",
            w[i - 1] AS "W ART",
            w[i + 1] AS "ART W",
            w[i - 2] AS "W _ ART",
            w[i + 2] AS "ART _ W",
            t[i - 2] || ' ' || t[i - 1] AS "T T ART",
            t[i - 1] || ' ' || t[i + 1] AS "T ART T",
            t[i + 1] || ' ' || t[i + 2] AS "ART T T"
        FROM articles
    )
    ON COLUMNS(* EXCLUDE (is_a))
    INTO NAME context_class VALUE context
)

SELECT
    context_class,
    context,
    count(*) FILTER (is_a) AS a_count,
    count(*) FILTER (NOT is_a) AS the_count,
    a_count / count(*) AS p_a
FROM contexts
GROUP BY context_class, context
ORDER BY count(*) DESC, context_class, context;
