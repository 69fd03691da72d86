-- The polarity rules as strings to look for at the start or the end of a lower-case phrase.
-- @affix The text beside X, with its first word in one inflected form.
-- @is_prefix Whether it stands before X.
-- @word That first word, when the affix is a prefix.
-- @key The three bytes at the phrase's edge, by which a phrase finds its few possible affixes.
create or replace view polarity_affixes as
with parted as (
    select
        flips,
        ends_with(pattern, 'X') as is_prefix,
        lower(replace(pattern, 'X', '')) as written,
        if(is_prefix, regexp_extract(written, '^([a-z-]{4,}) ', 1), '') as first_word,
        regexp_replace(first_word, 'e$', '') as stem
    from polarity_rules
),

inflected as (
    select
        *,
        unnest(if(first_word = '', [''], [
            first_word, first_word || 's', stem || 'es', stem || 'ed', stem || 'ing',
            stem || stem[-1] || 'ed', stem || stem[-1] || 'ing'
        ])) as word
    from parted
)

select
    word || written[length(first_word) + 1 :] as affix,
    is_prefix,
    bool_or(flips) as flips,
    any_value(if(word = '', trim(written), word)) as word,
    if(is_prefix, encode(affix)[1:3], encode(affix)[-3:]) as key
from inflected
group by affix, is_prefix;
