-- The sentences whose ids a table lists, each as a block of CoNLL-U.
-- @block The comment lines and token lines.
create or replace macro conllu_sentences(chosen) as table
with picked as (
    select
        sentences.*,
        documents.name,
        documents.title,
        documents.scheme,
        row_number() over (partition by document_id order by position) = 1 as opens_document,
        lead(start_char) over (partition by document_id order by position) as next_start,
        lead(position) over (partition by document_id order by position) = position + 1 as is_followed
    from sentences
    join documents using (document_id)
    where sentence_id in (select sentence_id from query_table(chosen))
),

spaced as (
    select
        tokens.*,
        -- Between sentences only the gap's length is at hand, so a longer gap is written as a blank line.
        coalesce(
            picked.text[
                tokens.end_char - picked.start_char + 1
                : lead(tokens.start_char) over (partition by sentence_id order by tokens.position) - picked.start_char
            ],
            if(picked.is_followed, repeat(if(next_start - tokens.end_char > 1, e'\n', ' '), next_start - tokens.end_char), ' ')
        ) as gap
    from tokens
    join picked using (sentence_id)
),

lines as (
    select
        sentence_id,
        string_agg(concat_ws(
            e'\t', position + 1, text, coalesce(lemma, '_'), coalesce(pos, '_'), coalesce(tag, '_'), coalesce(morph, '_'),
            if(dep is null, '_', coalesce(head + 1, 0)::varchar), if(dep = 'ROOT', 'root', coalesce(dep, '_')), '_',
            coalesce(nullif(concat_ws('|', 'NER=' || entity, case gap
                when ' ' then null
                when '' then 'SpaceAfter=No'
                else 'SpacesAfter=' || replace(replace(replace(replace(gap, ' ', '\s'), e'\t', '\t'), e'\r', '\r'), e'\n', '\n')
            end), ''), '_')
        ), e'\n' order by position) as lines
    from spaced
    group by sentence_id
)

select
    document_id,
    position,
    concat_ws(
        e'\n',
        if(opens_document, '# newdoc id = ' || one_line(name), null),
        if(opens_document, '# title = ' || one_line(title), null),
        if(opens_document, '# dependency_scheme = ' || scheme, null),
        '# sent_id = ' || replace(one_line(name), ' ', '_') || '-' || (position + 1),
        '# text = ' || one_line(text),
        lines
    ) as block
from picked
join lines using (sentence_id);
