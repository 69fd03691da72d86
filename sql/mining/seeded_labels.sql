-- The rows of distant_labels for a named table shaped like seeds, such as one that bootstrapping extends.
create or replace macro seeded_labels(seed_table) as table
with passed as (
    select
        *,
        end_position - start_position as words,
        greatest(aim_start - start_position, 0) + greatest(end_position - aim_end, 0) as words_unaimed,
        greatest(start_position - aim_start, 0) + greatest(aim_end - end_position, 0) as words_missed,
        count(*) filter (role = 'counterpart') over (partition by corpus, phrase, is_causal) as support
    from judged_candidates(seed_table)
    where accepted
),

-- A seed grows no more than it must. Of its counterparts, the one that most often faces such seeds wins.
best as (
    select
        *,
        {'position': start_position, 'length': words, 'phrase': phrase, 'sentence_id': sentence_id,
            'start_char': start_char, 'end_char': end_char} as span
    from passed
    qualify row_number() over (
        partition by corpus, pair_id, seed_side, seed_start, role
        order by
            if(role = 'seed', words, 0),
            if(role = 'seed', 0, words_missed + words_unaimed / 2 + coalesce(least(abs(end_position - gap_end), 3), 0) * 0.7 - ln(support) + 3 * (last_tag in ('DT','JJ','PRP$','CD','POS'))::int),
            words, start_position desc
    ) = 1
),

-- Two seeds that face each other make one label, and none if their classes differ.
matched as (
    select
        own.corpus, own.pair_id, own.seed, own.seed_side, own.is_causal, own.span as own, other.span as other,
        own.direction as own_direction,
        case
            when other.role = 'seed' then other.direction
            when not own.arguments_swap then own.direction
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
qualify row_number() over (partition by corpus, pair_id, source.position, target.position order by is_source desc) = 1;
