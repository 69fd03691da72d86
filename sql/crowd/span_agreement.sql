-- Agreement between workers who share an assignment (Hanawa et al., Table 1).
-- @f1 Matched units divided by all units, pooled over every pair of workers.
-- @mean_document_f1 The mean of the documents' own scores.
-- @documents How many documents had two workers or more.
create or replace view span_agreement as
with by_document as (
    select corpus, label, measure, document_id, sum(matched) as matched, sum(units) as units
    from crowd_scores
    group by all
)
select
    corpus,
    label,
    measure,
    sum(matched) / nullif(sum(units), 0) as f1,
    avg(matched / nullif(units, 0)) as mean_document_f1,
    count(*) as documents
from by_document
group by all;
