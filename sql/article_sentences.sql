-- The wikis' text for the article model: the last good version of a sample of topics.

-- A title is one document on both wikis, since one version is often a rewrite of the other.
WITH topics AS (
    SELECT role, wiki, page_id, arg_max(title, (timestamp, revision_id)) AS document
    FROM revisions
    GROUP BY ALL
),

-- Every topic with prose gives a sentence, so no more topics than this can be needed.
sampled AS (
    SELECT *, md5(document) AS title_hash
    FROM topics
    SEMI JOIN (FROM topic_sentences WHERE final_position IS NOT NULL) USING (role, wiki, page_id)
    ORDER BY title_hash, role, wiki, page_id
    LIMIT 2 * getvariable('max_sentences')
),

sentences AS (
    SELECT document, sentence, (title_hash, role, wiki, page_id, final_position) AS sort_key
    FROM topic_sentences
    JOIN sampled USING (role, wiki, page_id)
    -- A long page gives only its start, and U+FFFC stands for words that could not be rendered.
    WHERE final_position < greatest(100, getvariable('max_sentences') // 50)
        AND NOT contains(sentence, chr(65532))
)

-- A sentence that several pages share counts once, or it could be both learned and scored.
SELECT arg_min(document, sort_key) AS document, sentence
FROM sentences
GROUP BY sentence
ORDER BY min(sort_key)
LIMIT getvariable('max_sentences');
