-- The rows of distant_labels for a named table shaped like seeds, such as one that bootstrapping extends.
create or replace macro seeded_labels(seed_table) as table
with best as (
    select
        *,
        {'position': start_position, 'length': end_position - start_position, 'phrase': phrase,
            'sentence_id': sentence_id, 'start_char': start_char, 'end_char': end_char} as span
    from chosen_candidates(seed_table)
),

-- Two seeds that face each other make one label, and none if their classes differ.
matched as (
    select
        own.corpus, own.pair_id, own.seed, own.seed_side, own.is_causal, own.span as own, other.span as other,
        own.direction as own_direction,
        case
            when other.role = 'seed' then other.direction
            -- The direction turns round where the seed's second argument comes before the counterpart.
            when own.swap_position is null or own.swap_position > other.start_position then own.direction
            when own.direction = 'reason' then 'result'
            when own.direction = 'result' then 'reason'
        end as other_direction,
        other.role = 'seed' as both_seeds
    from best as own
    join best as other
        on other.corpus = own.corpus and other.pair_id = own.pair_id and other.is_causal = own.is_causal
        and other.side <> own.side
        and other.role = if(own.facing_start is null, 'counterpart', 'seed')
        and other.seed_start = coalesce(own.facing_start, own.seed_start)
    where own.role = 'seed'
),

sided as (
    select
        *,
        seed_side = 'source' as is_source,
        if(is_source, own, other) as source,
        if(is_source, other, own) as target
    from matched
)

select
    corpus,
    pair_number,
    source.phrase as source_phrase,
    target.phrase as target_phrase,
    is_causal,
    if(is_source, own_direction, other_direction) as source_direction,
    if(is_source, other_direction, own_direction) as target_direction,
    seed,
    if(both_seeds, 'both', seed_side::varchar) as seed_side,
    source.position as source_position,
    source.length as source_length,
    source.sentence_id as source_sentence_id,
    source.start_char as source_start_char,
    source.end_char as source_end_char,
    target.position as target_position,
    target.length as target_length,
    target.sentence_id as target_sentence_id,
    target.start_char as target_start_char,
    target.end_char as target_end_char,
    pair_id
from sided
join pairs using (corpus, pair_id)
qualify row_number() over (
    partition by corpus, pair_id, source.position, target.position
    order by is_source desc, source.length + target.length, seed
) = 1;
