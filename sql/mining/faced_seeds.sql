-- Each occurrence of a seed, with the start of the seed that faces it in the other passage, if there is one.
-- The pair's seeds are gathered by a window, because a self-join would keep a filter on corpus from the scans.
create or replace macro faced_seeds(seed_table) as table
with gathered as (
    select
        *,
        list({side: side, is_causal: is_causal, start: seed_start, stop: seed_end, aim_start: aim_start, aim_end: aim_end})
            over (partition by corpus, pair_id) as pair_seeds
    from seed_surroundings(seed_table)
),

matched as (
    select
        * exclude (pair_seeds),
        list_filter(pair_seeds, lambda other: other.side = other_side and (
            (other.start < aim_end and other.stop > aim_start)
            or (seed_start < other.aim_end and seed_end > other.aim_start and other.is_causal = is_causal)
        )) as facing
    from gathered
)

-- One of its own class comes first, and then the nearest.
select
    * exclude (facing),
    list_min(list_transform(facing, lambda other: {
        differs: other.is_causal <> is_causal, distance: abs(other.start - aim_start), start: other.start
    })).start as facing_start
from matched;
