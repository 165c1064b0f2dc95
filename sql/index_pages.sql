-- Each wiki's index.php, for links to its diffs. <base> is the address of the main page. Wikimedia
-- serves /wiki/Title from /w/index.php, and other wikis usually keep the two side by side.
SELECT
    wiki,
    min(CASE
        WHEN contains(base_url, '/index.php') THEN split_part(base_url, '/index.php', 1)
        WHEN regexp_matches(base_url, '^https?://[\w.-]*(wik[a-z]+|miraheze)\.org/')
            THEN regexp_extract(base_url, '^https?://[^/]+') || '/w'
        ELSE regexp_extract(base_url, '^(https?://[^?#]+?)(/wiki)?/[^/]*$', 1)
    END) || '/index.php' AS index_page
FROM dump
WHERE regexp_matches(base_url, '^https?://[\w.:-]+/')
GROUP BY wiki
