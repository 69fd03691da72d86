-- The sentences that each passage touches, for the pairs in a named table shaped like pairs.
create or replace macro passage_sentences(pair_table) as table
with passages as (
    select
        corpus,
        pair_id,
        unnest(['source', 'target']) as side,
        unnest([source_document_id, target_document_id]) as document_id,
        unnest([source_start, target_start]) as passage_start,
        unnest([source_end, target_end]) as passage_end
    from query_table(pair_table)
)

select passages.* exclude (document_id), sentences.sentence_id
from passages
join sentences
    on sentences.document_id = passages.document_id
    and sentences.start_char < passage_end
    and sentences.end_char > passage_start;
