-- Functions that several queries use.
CREATE MACRO is_negated(text) AS regexp_matches(text, '\b(not|no|never|cannot)\b|n[''’]t\b', 'i');

CREATE MACRO count_words(text) AS len(string_split(text, ' '));

-- The automated readability index, as a US school grade.
CREATE MACRO compute_grade(text, sentence_count) AS
    4.71 * length(regexp_replace(text, '[^\pL\pN]', '', 'g')) / count_words(text)
    + 0.5 * count_words(text) / sentence_count - 21.43;
