-- Each occurrence of a seed, with how far it could grow by non-content words, and its aim: the words of
-- the other passage that stand in its place.
create or replace macro seed_surroundings(seed_table) as table
with surrounded as (
    select
        corpus, pair_id, side, seed, is_causal, direction, seed_start, seed_end,
        greatest(
            seed_start - 2, 0, max(position + 1) filter (position < seed_start and kind <> 'function' and tag <> 'RB')
        ) as room_start,
        least(
            seed_end + 2, max(position + 1), min(position) filter (position >= seed_end and kind <> 'function')
        ) as room_end,
        min(first_link) filter (position >= seed_start and position < seed_end) as link_start,
        max(last_link + 1) filter (position >= seed_start and position < seed_end) as link_end,
        -- Where the seed's nearest shared neighbours link to, and how near they are.
        arg_max(last_link + 1, position) filter (position < seed_start and is_shared) as gap_start,
        arg_min(first_link, position) filter (position >= seed_end and is_shared) as gap_end,
        seed_start - 1 - max(position) filter (position < seed_start and is_shared) as words_before,
        min(position) filter (position >= seed_end and is_shared) - seed_end as words_after,
        -- Where its two arguments lie in the other passage.
        min(first_link) filter (position between seed_start - 6 and seed_start - 1 and is_landmark) as first_argument_start,
        max(last_link + 1) filter (position between seed_end and seed_end + 5 and is_landmark) as second_argument_end
    from seed_occurrences(seed_table)
    join landmarked_words using (corpus, pair_id, side)
    group by corpus, pair_id, side, seed, is_causal, direction, seed_start, seed_end
),

aimed as (
    select
        *,
        case
            when link_start is not null then [link_start, link_end]
            -- The words between its arguments, in either order.
            when first_argument_start - second_argument_end between 1 and 6 and gap_end < gap_start
                then [second_argument_end, first_argument_start]
            when gap_end - gap_start between 1 and 8 and words_before + words_after <= 8 then [gap_start, gap_end]
            -- Or else the place beside one of them.
            when words_after <= least(words_before, 3) or words_after <= 1 then [gap_end - 1 - words_after, gap_end - words_after]
            when words_before <= 3 then [gap_start, gap_start + 1]
        end as aim
    from surrounded
)

select
    corpus, pair_id, side, seed, is_causal, direction, seed_start, seed_end, room_start, room_end,
    if(side = 'source', 'target', 'source')::enum('source', 'target') as other_side,
    aim[1] as aim_start,
    aim[2] as aim_end,
    link_start is not null as is_linked,
    gap_end,
    words_after,
    if(second_argument_end <= first_argument_start, second_argument_end, null) as swap_position
from aimed;
