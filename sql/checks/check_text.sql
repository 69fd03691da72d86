-- Problems with documents, sentences and tokens. The check command reads every view named check_….
-- @severity error for a broken invariant, note for something that may be unintended.
-- @problem What is wrong.
-- @example Where it is wrong.
create or replace view check_text as
with located as (
    select *, corpus || '/' || name as example from documents
),

-- Joining the sentences with their gaps avoids slicing a long text once for each of them.
placed as (
    select
        *,
        start_char - lag(end_char, 1, 0) over (partition by document_id order by position) as gap,
        row_number() over (partition by document_id order by position) - 1 as expected_position
    from sentences
),

rebuilt as (
    select
        document_id,
        string_agg(repeat(' ', greatest(gap, 0)) || text, '' order by position) as text,
        bool_and(gap >= 0 and position = expected_position and length(text) = end_char - start_char) as is_ordered
    from placed
    group by document_id
)

select 'error' as severity, 'two documents in a corpus share a name' as problem, example
from located group by corpus, name, example having count(*) > 1
union all
select 'error', 'sentences do not match their document''s text', example
from located left join rebuilt using (document_id)
where not is_ordered or parser is not null and (
    rtrim(regexp_replace(located.text, '[\s\pZ\pC]', ' ', 'g'))
    <> rtrim(regexp_replace(coalesce(rebuilt.text, ''), '[\s\pZ\pC]', ' ', 'g'))
)
union all
select 'error', 'a token''s offsets do not slice to its text', 'sentence_id ' || sentence_id
from tokens join sentences using (sentence_id)
where tokens.text <> sentences.text[tokens.start_char - sentences.start_char + 1 : tokens.end_char - sentences.start_char]
union all
select 'error', 'a sentence has missing or repeated tokens', 'sentence_id ' || sentence_id
from sentences left join tokens using (sentence_id)
group by sentence_id
having count(tokens.position) is distinct from max(tokens.position) + 1 or max(head) > max(tokens.position)
union all
select 'error', 'a labelled connective lies outside its text', example
from connective_labels join located using (document_id)
where not (0 <= start_char and start_char < end_char and end_char <= length(text))
union all
select 'note', 'documents are not parsed; run altlexdb parse', example
from located where parser is null
union all
select 'note', 'a labelled text is in two corpora, so scores of one on the other may leak', min(example)
from located semi join connective_labels using (document_id)
group by text having count(distinct corpus) > 1;
