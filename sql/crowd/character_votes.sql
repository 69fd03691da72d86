-- How many workers marked each character (Hanawa et al., Figure 4), as runs with the same count.
-- @text The characters of the run.
create or replace view character_votes as
select
    corpus,
    documents.name as document,
    label,
    start_char,
    end_char,
    substring(documents.text, start_char + 1, end_char - start_char) as text,
    votes,
    document_id
from stretch_votes('crowd_work')
join documents using (corpus, document_id);
