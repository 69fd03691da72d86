-- Spans that at least n workers marked with the same label and offsets (Hanawa et al., section 4.2).
create or replace macro n_match(n) as table
select
    corpus,
    documents.name as document,
    label,
    start_char,
    end_char,
    span_text(documents.text, start_char, end_char, fragments) as text,
    votes,
    fragments,
    document_id
from span_votes
join documents using (corpus, document_id)
where votes >= n;
