-- Of the candidates that pass the rules, the shortest span for each seed and the cheapest for its counterpart.
-- A counterpart is cheap if it fills the seed's place, is shaped like a connective and often faces such seeds.
create or replace macro chosen_candidates(seed_table) as table
with placed as (
    select
        *,
        end_position - start_position as words,
        start_position < aim_end and end_position > aim_start as meets_aim,
        least(greatest(start_position - aim_start, 0) + greatest(aim_end - end_position, 0), 4) as words_missed,
        greatest(aim_start - start_position, 0) + greatest(end_position - aim_end, 0) as words_added,
        least(abs(end_position + words_after - gap_end), abs(end_position - gap_end), 3) as words_to_argument
    from judged_candidates(seed_table)
    where accepted and (holds_seed or shared_words < words or (is_linked and meets_aim))
),

costed as (
    select
        *,
        0.5 * words_missed + 0.4 * (words_added + words_to_argument + shared_words) + if(is_linked, 0, 0.5)
            + case when meets_aim then 0 when content_words > 0 then 1.5 else 2.5 end as misplacement,
        greatest(content_words - 1, 0) + case
            -- Taggers call these prepositions, but they lack their "to".
            when phrase in ('due', 'owing', 'prior') then 2
            when last_tag in ('IN', 'TO', 'VBG', 'WRB') then 0
            -- "which causes", "to ensure"
            when first_tag in ('WDT', 'TO') and last_tag like 'VB%' and words = 2 then 0
            when last_tag in ('RB', 'CC') or (first_tag = 'IN' and last_tag = 'NN') then 1
            when last_tag like 'VB%' or last_tag = 'RP' then 1.5
            else 4
        end + case
            when phrase like 'of %' or (first_tag = 'CC' and words > 1) then 1.5
            when first_tag in ('DT', 'PRP', 'PRP$', 'CD', 'POS') then 1.5
            when first_tag like 'NN%' then 0.8
            else 0
        end as oddness,
        count(*) filter (meets_aim and not holds_seed) over (partition by corpus, phrase, is_causal) as support,
        if(holds_seed, 0, round(misplacement + oddness - 0.8 * ln(least(greatest(support, 1), 30)), 3)) as cost
    from placed
)

from costed
where cost <= 3
qualify row_number() over (
    partition by corpus, pair_id, seed_side, seed_start, holds_seed order by cost, words, start_position desc
) = 1;
