with sentence_counts as (
    select document_id, count(*) as sentences from sentences group by all
),
facts as (
    select corpus, count(*) as documents, sum(sentences) as sentences
    from documents left join sentence_counts using (document_id)
    group by all
    union all by name
    select corpus, count(*) as relations
    from relations join sentences using (sentence_id) join documents using (document_id)
    group by all
    union all by name
    select corpus, count(*) as pairs from pairs group by all
    union all by name
    select corpus, count(*) as spans
    from spans join documents using (document_id)
    where source in ('crowd', 'expert')
    group by all
    union all by name
    select corpus, count(*) as judgments from judgments where source in ('crowd', 'expert') group by all
)
select corpus, coalesce(max(columns(* exclude (corpus))), 0)::bigint
from corpora left join facts using (corpus)
where $chosen
group by corpus
order by corpus;
