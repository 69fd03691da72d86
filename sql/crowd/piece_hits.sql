-- What each worker of one named table of span_pieces has in common with the other workers of
-- a second, summed over those others.
create or replace macro piece_hits(marked, reference, by_pair) as table
with ours as (
    select *, unnest(text_blocks(start_char, end_char)) as block
    from query_table(marked)
),
theirs as (
    select *, unnest(text_blocks(start_char, end_char)) as block
    from query_table(reference)
)
select
    corpus,
    ours.reading,
    if(by_pair, theirs.worker, '') as other_worker,
    count_if(ours.shape = theirs.shape and ours.is_first and theirs.is_first) as same_spans,
    -- Of a worker's pieces that overlap a span, only the first has a reach short of it.
    count_if(not ours.is_split and theirs.reach <= ours.start_char)
        + coalesce(list_unique(list(hash(ours.shape, theirs.reading)) filter (ours.is_split)), 0)
        as marked_overlapping,
    count_if(not theirs.is_split and ours.reach <= theirs.start_char)
        + coalesce(list_unique(list(hash(theirs.shape, theirs.reading)) filter (theirs.is_split)), 0)
        as reference_overlapping,
    sum(greatest(
        least(ours.end_char, theirs.end_char)
            - greatest(ours.start_char, ours.reach, theirs.start_char, theirs.reach),
        0
    )) as same_characters
from ours
join theirs using (corpus, task, block)
where first_shared_block(block, ours.start_char, ours.end_char, theirs.start_char, theirs.end_char)
    and if(by_pair, ours.worker < theirs.worker, ours.reading <> theirs.reading)
group by all;
