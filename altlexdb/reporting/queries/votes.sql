with busiest as (
    select document_id, corpus, name, count(distinct worker) as workers
    from crowd_spans join documents using (corpus, document_id)
    where $chosen
    group by document_id, corpus, name
    qualify row_number() over (partition by corpus order by workers desc, name) <= 4
)
select corpus, document, label, start_char, end_char, votes
from character_votes
where $chosen and document_id in (select document_id from busiest)
qualify row_number() over (partition by document_id order by start_char, label) <= 300
order by document, start_char, label;
