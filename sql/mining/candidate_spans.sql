-- The spans that the rules are tried on. Each seed gives itself, grown by up to two non-content words on
-- either side. A seed that faces no other seed also gives every span that may be its counterpart.
create or replace macro candidate_spans(seed_table) as table
with occurrences as (
    from seed_surroundings(seed_table)
),

faced as (
    select own.*, other.seed_start as facing_start
    from occurrences as own
    left join occurrences as other
        on other.corpus = own.corpus and other.pair_id = own.pair_id and other.side = own.other_side
        and (
            (other.seed_start < own.aim_end and other.seed_end > own.aim_start)
            or (own.seed_start < other.aim_end and own.seed_end > other.aim_start and own.is_causal = other.is_causal)
        )
    qualify row_number() over (
        partition by own.corpus, own.pair_id, own.side, own.seed_start
        order by other.is_causal <> own.is_causal, abs(other.seed_start - own.aim_start), other.seed_start
    ) = 1
),

-- A counterpart may reach as far as the nearest content words that the passages share, as in "died of".
regions as (
    select
        faced.*,
        greatest(min(aim_start) - 4, 0, max(position) filter (position < aim_start and is_landmark)) as region_start,
        least(
            min(aim_end) + 4, min(aim_start) + 8, max(position + 1),
            min(position + 1) filter (position >= aim_end and is_landmark)
        ) as region_end
    from faced
    join (select *, is_shared and kind in ('content', 'name') as is_landmark from pair_words) as words
        on words.corpus = faced.corpus and words.pair_id = faced.pair_id and words.side = other_side
    where facing_start is null and aim_start is not null
    group by all
    having count(*) filter (position >= aim_start and position < aim_end and not is_shared) > 0 or is_linked
),

starts as (
    select *, 'seed' as role, side as span_side, unnest(range(room_start, seed_start + 1)) as start_position,
        range(seed_end, room_end + 1) as ends
    from faced
    union all by name
    select *, 'counterpart' as role, other_side as span_side, unnest(range(region_start, region_end)) as start_position,
        range(region_start + 1, region_end + 1) as ends
    from regions
)

select
    corpus, pair_id, span_side as side,
    start_position::integer as start_position,
    unnest(list_filter(ends, lambda e: e > start_position))::integer as end_position,
    role, role = 'seed' as holds_seed, seed, is_causal, direction, side as seed_side, seed_start, facing_start,
    aim_start, aim_end, is_linked, gap_end, words_after, swap_position
from starts;
