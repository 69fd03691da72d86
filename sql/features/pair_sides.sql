-- The two connectives of each row in a named table shaped like distant_labels, as rows shaped like
-- labelled_connectives.
create or replace macro pair_sides(labels) as table
with numbered as (
    select
        *,
        row_number() over (order by corpus, pair_number, source_position, target_position) as example
    from query_table(labels)
)

select
    example, corpus, pair_number, 'source' as side, source_sentence_id as sentence_id,
    source_start_char as start_char, source_end_char as end_char, is_causal, source_direction as direction
from numbered
union all
select
    example, corpus, pair_number, 'target', target_sentence_id,
    target_start_char, target_end_char, is_causal, target_direction
from numbered;
