-- How well detect's title relations match the crowd's 2-match spans, on the documents that both have read.
-- @measure exact, partial or character.
-- @f1 The F1 score.
create or replace view title_relation_scores as
with tasks as (
    select distinct corpus, document_id, label from crowd_work semi join detections using (document_id)
    where label in ('PRO', 'SUP', 'PRO_BY', 'SUP_BY')
),

detected as (
    select tasks.*, 'model' as source, 'detect' as worker, start_char, end_char,
        null::struct(start_char integer, end_char integer)[] as fragments
    from tasks left join title_relations using (corpus, document_id, label)
),

voted as (
    select tasks.*, 'crowd' as source, '2-match' as worker, start_char, end_char, fragments
    from tasks left join n_match(2) using (corpus, document_id, label)
)

select corpus, label, measure, sum(matched) / nullif(sum(units), 0) as f1
from span_scores('detected', 'voted')
group by all;
