-- Labels that exclude each other, as named-entity types do: some worker uses both in one document,
-- but no worker ever overlaps them. Consensus keeps only one of them at a place.
-- @rival The other label. Each pair appears in both orders.
create or replace view rival_labels as
with marked as (
    select corpus, document_id, worker, label, start_char, end_char
    from accepted_spans
    where source = 'crowd'
),
used as (
    select distinct corpus, document_id, worker, label from marked
),
placed as (
    select *, unnest(text_blocks(start_char, end_char)) as block from marked
)
select corpus, a.label, b.label as rival
from used as a
join used as b using (corpus, document_id, worker)
where a.label <> b.label
except
select corpus, a.label, b.label
from placed as a
join placed as b using (corpus, document_id, worker, block)
where a.label <> b.label and a.start_char < b.end_char and b.start_char < a.end_char;
