-- The five rules (Hidey and McKeown, section 4) for each span in a named table with the columns corpus,
-- pair_id, side, start_position, end_position and holds_seed. Its other columns are kept.
create or replace macro phrase_rules(span_table) as table
with places as (
    select *, unnest(range(start_position, end_position)) as position
    from (select distinct corpus, pair_id, side, start_position, end_position from query_table(span_table))
),

phrases as (
    select
        corpus, pair_id, side, start_position, end_position,
        -- An ordered string_agg takes more memory.
        array_to_string(list_transform(list_sort(list({position: position, word: word})), lambda w: w.word), ' ') as phrase,
        arg_min(tag, position) as first_tag,
        arg_max(tag, position) as last_tag,
        count(*) filter (is_shared) as shared_words,
        count(*) filter (kind = 'content') as content_words,
        min(sentence_id) as sentence_id,
        min(start_char) as start_char,
        max(end_char) as end_char,
        bool_or(position = start_position and follows_event) as left_sibling,
        bool_or(position = end_position - 1 and (precedes_event or adverbial_start is not distinct from start_position))
            as right_sibling,
        count(*) filter (kind = 'auxiliary') = 0 as no_auxiliary,
        count(*) filter (kind in ('name', 'punctuation')) = 0 and min(sentence_id) = max(sentence_id)
            as no_name_or_punctuation
    from places
    join pair_words using (corpus, pair_id, side, position)
    group by corpus, pair_id, side, start_position, end_position
    having count(*) = end_position - start_position
)

select
    spans.*,
    phrase,
    first_tag,
    last_tag,
    shared_words,
    content_words,
    sentence_id,
    start_char,
    end_char,
    ambiguous is not null as is_ambiguous,
    end_position - start_position < 7 as is_short,
    -- Rule 2 is there to find new connectives. Those that are listed need no content word.
    content_words > 0 or holds_seed or is_ambiguous as has_content,
    left_sibling,
    right_sibling,
    no_auxiliary,
    no_name_or_punctuation,
    is_short and has_content and left_sibling and right_sibling and no_auxiliary and no_name_or_punctuation as accepted
from query_table(span_table) as spans
join phrases using (corpus, pair_id, side, start_position, end_position)
left join (select distinct lower(trim(phrase)) as ambiguous from ambiguous_connectives) on ambiguous = phrase;
