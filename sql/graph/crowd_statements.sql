-- What people's PRO, SUP, PRO_BY and SUP_BY spans say about their document's title, in the corpora that the named
-- table lists. The crowd speaks through its consensus where there is one, and otherwise through 2-match.
-- @cause The cause, as written.
-- @effect The effect, as written.
-- @polarity promotes or suppresses.
-- @source crowd or expert.
create or replace macro crowd_statements(chosen) as table
with marked as (
    select corpus, document_id, 'crowd' as source, label, start_char, text from consensus_spans
    union all
    select corpus, document_id, 'crowd', label, start_char, text from n_match(2)
    where corpus not in (select corpus from consensus_status where kind = 'spans' and is_current)
    union all
    select corpus, document_id, source, label, start_char, text from span_annotations where source = 'expert' and accepted
),

signed as materialized (
    from marked semi join query_table(chosen) using (corpus) where upper(label) in ('PRO', 'SUP', 'PRO_BY', 'SUP_BY')
),

unwrapped as (select *, upper(label) as kind, phrase_core(text) as core from signed)

-- "A decrease in platelets" under PRO and "platelets" under SUP are one statement.
select distinct
    unwrapped.corpus,
    document_id,
    source,
    if(kind like '%BY', core.text, coalesce(title, name)) as cause,
    if(kind like '%BY', coalesce(title, name), core.text) as effect,
    if((kind like 'SUP%') <> core.flips, 'suppresses', 'promotes') as polarity,
    (start_char + core.lead)::int as start_char
from unwrapped
join documents using (document_id);
