-- Each occurrence of a seed, with how far it could grow by non-content words, and where its links and
-- its neighbours' links lead in the other passage.
create or replace macro seed_surroundings(seed_table) as table
with surrounded as (
    select
        corpus, pair_id, side, seed, is_causal, direction, seed_start, seed_end,
        greatest(seed_start - 2, 0, max(position + 1) filter (position < seed_start and kind <> 'function' and tag <> 'RB')) as room_start,
        least(seed_end + 2, max(position + 1), min(position) filter (position >= seed_end and kind <> 'function')) as room_end,
        min(first_link) filter (position >= seed_start and position < seed_end) as link_start,
        max(last_link + 1) filter (position >= seed_start and position < seed_end) as link_end,
        -- The other passage's words between those that the seed's nearest shared neighbours link to.
        arg_max(last_link + 1, position) filter (position < seed_start and is_shared) as gap_start,
        arg_min(first_link, position) filter (position >= seed_end and is_shared) as gap_end,
        min(position) filter (position >= seed_end and is_shared) - seed_end as words_to_gap_end,
        seed_start - 1 - max(position) filter (position < seed_start and is_shared) as words_to_gap_start,
        -- Where the seed's two arguments lie in the other passage.
        avg(first_link) filter (position between seed_start - 6 and seed_start - 1 and is_shared) as before_link,
        avg(first_link) filter (position between seed_end and seed_end + 5 and is_shared) as after_link
    from seed_occurrences(seed_table)
    join pair_words using (corpus, pair_id, side)
    group by corpus, pair_id, side, seed, is_causal, direction, seed_start, seed_end
)

select
    * exclude (before_link, after_link),
    if(side = 'source', 'target', 'source')::enum('source', 'target') as other_side,
    coalesce(after_link < before_link, false) as arguments_swap
from surrounded;
