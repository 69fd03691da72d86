-- The rows of distant_labels for a named table shaped like seeds, such as one that bootstrapping extends.
create or replace macro seeded_labels(seed_table) as table
with spanned as (
    select
        *,
        {
            position: start_position, length: end_position - start_position, phrase: phrase,
            sentence_id: sentence_id, start_char: start_char, end_char: end_char,
            side: side, holds_seed: holds_seed, seed_start: seed_start, is_causal: is_causal, direction: direction
        } as own
    from chosen_candidates(seed_table)
),

gathered as (
    select *, list(own) over (partition by corpus, pair_id) as pair_spans
    from spanned
    qualify holds_seed
),

-- A seed's partner is its counterpart, or else the seed that faces it, unless their classes differ.
partnered as (
    select
        *,
        list_filter(pair_spans, lambda span: span.side <> side and span.is_causal = is_causal
            and span.holds_seed = (facing_start is not null) and span.seed_start = coalesce(facing_start, seed_start)
        )[1] as other
    from gathered
),

matched as (
    select
        corpus, pair_id, seed, seed_side, is_causal, own, other,
        direction as own_direction,
        case
            when other.holds_seed then other.direction
            -- The direction turns round where the seed's second argument comes before the counterpart.
            when swap_position is null or swap_position > other.position then direction
            when direction = 'reason' then 'result'
            when direction = 'result' then 'reason'
        end as other_direction
    from partnered
    where other is not null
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
    if(other.holds_seed, 'both', seed_side::varchar) as seed_side,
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
-- Two seeds that face each other make one label.
qualify row_number() over (
    partition by corpus, pair_id, source.position, target.position
    order by is_source desc, source.length + target.length, seed
) = 1;
