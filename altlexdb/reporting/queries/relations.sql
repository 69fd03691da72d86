with richest as (
    select document_id, corpus, name, count(*) as found
    from relations join sentences using (sentence_id) join documents using (document_id)
    where $chosen
    group by document_id, corpus, name
    qualify row_number() over (partition by corpus order by found desc, name) <= 6
)
select
    corpus, document, polarity, negated, hedged,
    connective_start, connective_end, cause_start, cause_end, effect_start, effect_end
from causal_relations
where document_id in (select document_id from richest)
qualify row_number() over (partition by document_id order by connective_start, cause_start, effect_start) <= 100
order by document, connective_start, cause_start, effect_start;
