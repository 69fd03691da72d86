-- Overlapping n-match spans of two labels. A discontinuous span counts from its start to its end.
-- @kind How the first span lies to the second: equal, contains, within or other.
-- @first_label The label that sorts first, such as PRO.
-- @second_label The other label, such as SUP.
-- @first_text The first span's words.
-- @second_text The second span's words.
-- @first_start Where the first span starts.
-- @first_end Where it ends, exclusive.
-- @second_start Where the second span starts.
-- @second_end Where it ends, exclusive.
create or replace macro label_overlaps(n) as table
with agreed as (
    select *, unnest(text_blocks(start_char, end_char)) as block
    from span_votes
    where votes >= n
)
select
    corpus,
    documents.name as document,
    case
        when a.start_char = b.start_char and a.end_char = b.end_char then 'equal'
        when a.start_char <= b.start_char and a.end_char >= b.end_char then 'contains'
        when a.start_char >= b.start_char and a.end_char <= b.end_char then 'within'
        else 'other'
    end as kind,
    a.label as first_label,
    b.label as second_label,
    substring(documents.text, a.start_char + 1, a.end_char - a.start_char) as first_text,
    substring(documents.text, b.start_char + 1, b.end_char - b.start_char) as second_text,
    a.start_char as first_start,
    a.end_char as first_end,
    b.start_char as second_start,
    b.end_char as second_end
from agreed as a
join agreed as b using (corpus, document_id, block)
join documents using (corpus, document_id)
where a.label < b.label and first_shared_block(block, a.start_char, a.end_char, b.start_char, b.end_char);
