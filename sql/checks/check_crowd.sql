-- Problems with spans, judgments and consensus.
-- @severity error for a broken invariant, note for something that may be unintended.
-- @problem What is wrong.
-- @example Where it is wrong.
create or replace view check_crowd as
with located as (
    select document_id, corpus || '/' || name as example, length(text) as size from documents
)
select 'error' as severity, 'a span lies outside its text' as problem, example
from spans join located using (document_id)
where end_char > size
union all
select 'error', 'a span belongs to no assignment', example
from spans
anti join assignments using (document_id, source, worker)
join located using (document_id)
union all
select 'error', 'a worker has two judgments of one item', corpus || '/' || item
from judgments
group by corpus, item, source, worker
having count(*) > 1
union all
select 'note', 'consensus is out of date and hidden; run altlexdb crowd aggregate', corpus
from consensus_status
where not is_current;
