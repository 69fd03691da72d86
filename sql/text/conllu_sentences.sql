-- The sentences whose ids a table lists, each as a block of CoNLL-U.
-- @block The comment lines and token lines.
create or replace macro conllu_sentences(chosen) as table
with picked as (
    select
        sentences.*,
        documents.name,
        documents.title,
        documents.scheme,
        row_number() over (partition by document_id order by position) = 1 as opens_document
    from sentences
    join documents using (document_id)
    where sentence_id in (select sentence_id from query_table(chosen))
),

-- Each text as runs of white space and of the rest. Slicing it after every sentence would be slow for a book.
pieces as (
    select document_id, unnest(parts) as run, unnest(range(len(parts))) as place, len(parts) - 1 as last_place
    from (
        select document_id, regexp_extract_all(text, '[\s\pZ\x0b\x1c-\x1f\x85]+|[^\s\pZ\x0b\x1c-\x1f\x85]+') as parts
        from documents
        where document_id in (select document_id from picked)
    )
),

runs as (
    select
        document_id,
        run,
        (sum(length(run)) over (partition by document_id order by place) - length(run))::int as run_start,
        place = last_place as is_last
    from pieces
),

blanks as (from runs where regexp_matches(run, '^[\s\pZ\x0b\x1c-\x1f\x85]')),

spaced as (
    select
        tokens.*,
        -- Words that share one written token, as in French "du", stand under a line for their range.
        count(*) over (partition by sentence_id, tokens.start_char) as parts,
        tokens.start_char is distinct from lag(tokens.start_char) over sentence as opens_token,
        concat_ws(
            '|',
            'SpacesBefore=' || conllu_spaces(leading_blank.run),
            case
                when blanks.is_last or blanks.run <> ' ' then 'SpacesAfter=' || conllu_spaces(blanks.run)
                when blanks.run is null then 'SpaceAfter=No'
            end
        ) as spacing
    from tokens
    join picked using (sentence_id)
    left join blanks on blanks.document_id = picked.document_id and blanks.run_start = tokens.end_char
    left join (from blanks where run_start = 0) as leading_blank
        on leading_blank.document_id = picked.document_id and length(leading_blank.run) = tokens.start_char
    window sentence as (partition by sentence_id order by tokens.position)
),

lines as (
    select
        sentence_id,
        string_agg(concat_ws(
            e'\t',
            if(parts > 1 and opens_token, format(
                e'{}-{}\t{}\t_\t_\t_\t_\t_\t_\t_\t{}\n', position + 1, position + parts, text, coalesce(nullif(spacing, ''), '_')
            ), '') || (position + 1),
            text, coalesce(lemma, '_'), coalesce(pos, '_'), coalesce(tag, '_'), coalesce(morph, '_'),
            if(dep is null, '_', coalesce(head + 1, 0)::varchar), if(dep = 'ROOT', 'root', coalesce(dep, '_')), '_',
            coalesce(nullif(concat_ws('|', 'NER=' || entity, if(parts = 1, nullif(spacing, ''), null)), ''), '_')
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
