-- Where the seeds of a named table shaped like seeds occur in the mined pairs. The most specific seed
-- wins, so "as a result of" hides "as a result".
create or replace macro seed_occurrences(seed_table) as table
with spelled as (
    select
        lower(regexp_replace(trim(phrase), '\s+', ' ', 'g')) as seed,
        is_causal,
        if(is_causal, direction, null) as direction,
        tag
    from query_table(seed_table)
    qualify row_number() over (partition by seed order by phrase) = 1
),

-- A seed is looked up by its longest word, which is mostly its rarest.
keyed as (
    select
        *,
        string_split(seed, ' ') as words,
        list_position(list_transform(words, lambda w: length(w)), list_max(list_transform(words, lambda w: length(w)))) as place
    from spelled
),

possible as (
    select corpus, pair_id, side, position + 1 - place as seed_start, seed_start + len(words) as stop, keyed.* exclude (place)
    from pair_words
    join keyed on pair_words.word = words[place]
),

found as (
    select
        corpus, pair_id, side, seed, is_causal, direction, seed_start,
        -- "Because of" is one preposition, whatever its parse.
        stop + count(*) filter (position = stop and word = 'of' and is_causal) as seed_end
    from possible
    join pair_words using (corpus, pair_id, side)
    where position between seed_start and stop
    group by corpus, pair_id, side, seed, is_causal, direction, seed_start, stop
    having stop - seed_start = count(*) filter (
        word = words[position - seed_start + 1]
        and (position > seed_start or possible.tag is null or possible.tag = pair_words.tag)
    )
)

from found
qualify seed_end > coalesce(
    max(seed_end) over (
        partition by corpus, pair_id, side order by seed_start, seed_end desc, length(seed) desc
        rows between unbounded preceding and 1 preceding
    ),
    0
);
