-- Cohen's kappa for each pair of people, crowd or expert, over the items that both judged.
-- @source_a The first one's source.
-- @worker_a The first one.
-- @source_b The second one's source.
-- @worker_b The second one.
-- @items How many items both judged.
-- @agreement The share of those with the same label.
-- @cohen_kappa NULL when both only ever gave one and the same label.
create or replace view judgment_pairs as
with people as not materialized (
    select * from judgments where accepted and source in ('crowd', 'expert')
),
cells as (
    select
        corpus, a.source as source_a, a.worker as worker_a, b.source as source_b, b.worker as worker_b,
        a.label as label_a, b.label as label_b, count(*) as items
    from people as a
    join people as b using (corpus, item)
    where a.source < b.source or (a.source = b.source and a.worker < b.worker)
    group by all
),
sides as (
    select
        corpus, source_a, worker_a, source_b, worker_b,
        unnest([label_a, label_b]) as label,
        unnest([items, 0]) as by_a,
        unnest([0, items]) as by_b,
        unnest([if(label_a = label_b, items, 0), 0]) as by_both
    from cells
),
margins as (
    select * exclude (by_a, by_b, by_both), sum(by_a)::bigint as by_a, sum(by_b)::bigint as by_b, sum(by_both)::bigint as by_both
    from sides
    group by all
)
select
    corpus, source_a, worker_a, source_b, worker_b,
    sum(by_a)::bigint as items,
    sum(by_both) / items as agreement,
    (items * sum(by_both) - sum(by_a * by_b)) / nullif(items * items - sum(by_a * by_b), 0) as cohen_kappa
from margins
group by corpus, source_a, worker_a, source_b, worker_b;
