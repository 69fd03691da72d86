-- The words that turn a span into one of the opposite polarity, such as "decrease in X" and
-- "anti-X" (Hanawa et al., Table 6). They are in lower case, without articles at either end.
-- @pattern The outer span, with X in place of the inner one.
-- @occurrences How many pairs of nested spans have it.
-- @example One outer span that has it.
create or replace view polarity_patterns as
with nested as (
    select
        corpus,
        if(kind = 'contains', first_text, second_text) as outer_text,
        abs(first_start - second_start) as lead,
        abs(first_end - second_end) as tail
    from nested_spans
    where kind in ('contains', 'within')
),
framed as (
    select corpus, outer_text, lower(left(outer_text, lead)) || 'X' || lower(right(outer_text, tail)) as frame
    from nested
),
tidied as (
    select
        corpus,
        outer_text,
        frame
            .regexp_replace('[\s\pZ]+', ' ', 'g')
            .regexp_replace('^[\pP ]*((a|an|the) )?|[\pP ]+$', '', 'g')
            .regexp_replace(' (a|an|the) X', ' X')
            -- "antidepressant" and "anti-inflammatory" show the same pattern.
            .regexp_replace('(\p{Latin})X', '\1-X')
            .regexp_replace('X(\p{Latin})', 'X-\1') as pattern
    from framed
)
select corpus, pattern, count(*) as occurrences, min(outer_text) as example
from tidied
where pattern <> 'X'
group by all;
