-- The IOB2 tag of each token that a span touches, from the named table of spans (document_id, source,
-- worker, label, start_char, end_char, fragments). Each fragment, and each sentence, begins anew, and
-- overlapping spans with one label become one.
create or replace macro iob2_tags(marked) as table
with pieces as (
    select
        document_id, source, worker, label,
        unnest(coalesce(fragments, [{start_char: start_char, end_char: end_char}]), recursive := true)
    from query_table(marked)
    where start_char is not null
),
placed as (
    select pieces.*, sentence_id
    from pieces
    join sentences on sentences.document_id = pieces.document_id
        and sentences.start_char < pieces.end_char and pieces.start_char < sentences.end_char
),
touched as (
    select
        sentence_id, position, source, worker, label,
        position > min(position) over (
            partition by sentence_id, source, worker, label, placed.start_char, placed.end_char
        ) as continues,
        tokens.start_char < placed.start_char or placed.end_char < tokens.end_char as is_cut
    from placed
    join tokens using (sentence_id)
    where tokens.start_char < placed.end_char and placed.start_char < tokens.end_char
)
select
    sentence_id, position, source, worker, label,
    if(bool_or(continues), 'I-', 'B-') || regexp_replace(label, '\s', '_', 'g') as tag,
    bool_or(is_cut) as is_cut,
    count(*) > 1 as is_merged
from touched
group by sentence_id, position, source, worker, label;
