-- The spans that the rules are tried on. Each seed gives itself, grown by up to two non-content words on
-- either side. A seed that faces no other seed also gives every span that may be its counterpart.
create or replace macro candidate_spans(seed_table) as table
-- A counterpart may reach as far as the nearest content words that the passages share, as in "died of".
with regions as (
    select
        faced.*,
        greatest(min(aim_start) - 4, 0, max(position) filter (position < aim_start and is_landmark)) as region_start,
        least(
            min(aim_end) + 4, min(aim_start) + 8, max(position + 1),
            min(position + 1) filter (position >= aim_end and is_landmark)
        ) as region_end,
        -- Where shared words fill its aim, the seed was dropped and not replaced.
        count(position) filter (is_linked or (position >= aim_start and position < aim_end and not is_shared)) > 0
            as has_counterpart
    from (select *, if(facing_start is null, other_side, null) as searched_side from faced_seeds(seed_table)) as faced
    left join landmarked_words as words
        on words.corpus = faced.corpus and words.pair_id = faced.pair_id and words.side = searched_side
    group by all
),

roles as (
    select *, unnest(if(has_counterpart, [true, false], [true])) as holds_seed
    from regions
),

starts as (
    select
        *,
        unnest(if(holds_seed, range(room_start, seed_start + 1), range(region_start, region_end)))::integer as start_position
    from roles
)

select
    corpus,
    pair_id,
    if(holds_seed, side, other_side) as side,
    start_position,
    unnest(if(holds_seed, range(seed_end, room_end + 1), range(start_position + 1, region_end + 1)))::integer as end_position,
    holds_seed, seed, is_causal, direction, starts.side as seed_side, seed_start, facing_start,
    aim_start, aim_end, is_linked, gap_end, words_after, swap_position
from starts;
