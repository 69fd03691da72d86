-- Rows for aligned_phrases, from a named table shaped like pair_words: the smallest pairs of spans, of
-- up to six words each, that no link leaves.
create or replace macro minimal_phrases(word_table) as table
with source as (from query_table(word_table) where side = 'source'),

target as (from query_table(word_table) where side = 'target'),

-- Follow each source word's links there and back.
returned as (
    select
        source.corpus, source.pair_id, source.first_link, source.last_link,
        min(target.first_link) as source_position,
        max(target.last_link) + 1 - source_position as source_length,
        any_value(source.word) as source_phrase,
        any_value(target.word) as target_phrase
    from (select *, unnest(range(first_link, last_link + 1)) as link from source) as source
    join target on target.pair_id = source.pair_id and target.position = source.link
    group by source.corpus, source.pair_id, source.position, source.first_link, source.last_link
),

wide as (
    select distinct corpus, pair_id, source_position, source_length
    from returned
    where source_length <= 6 and (source_length > 1 or last_link > first_link)
),

wide_sources as (
    select
        wide.*,
        min(first_link) as target_position,
        max(last_link) + 1 - target_position as target_length,
        string_agg(word, ' ' order by position) as source_phrase
    from wide
    join source on source.pair_id = wide.pair_id and position - source_position between 0 and source_length - 1
    group by wide.corpus, wide.pair_id, source_position, source_length
),

wide_phrases as (
    select wide_sources.*, string_agg(word, ' ' order by position) as target_phrase
    from wide_sources
    join target on target.pair_id = wide_sources.pair_id and position - target_position between 0 and target_length - 1
    where target_length <= 6
    group by all
    having min(first_link) = source_position and max(last_link) + 1 = source_position + source_length
)

from wide_phrases
union all
select corpus, pair_id, source_position, 1, first_link, 1, source_phrase, target_phrase
from returned
where source_length = 1 and first_link = last_link;
