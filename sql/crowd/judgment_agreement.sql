-- Agreement among the crowd's judgments, over the items that two workers or more judged. A value
-- is NULL when it is undefined, as it is when everyone gave the same label.
-- @items How many items two workers or more judged.
-- @judgments How many judgments they have.
-- @agreement The share of an item's pairs of judgments that agree, averaged over items.
-- @cohen_kappa The mean of Cohen's kappa over the pairs of workers for which it is defined.
-- @fleiss_kappa Fleiss' kappa; items may have different numbers of judgments.
-- @krippendorff_alpha Krippendorff's alpha for nominal labels.
create or replace view judgment_agreement as
with votes as (
    select corpus, item, label, count(*) as votes, (sum(count(*)) over (partition by corpus, item))::bigint as raters
    from crowd_judgments
    group by corpus, item, label
),
labels as (
    select
        corpus,
        sum(votes) as judgments,
        sum(votes / raters) as items,
        sum(votes * (votes - 1) / (raters * (raters - 1))) as agreeing_items,
        sum(votes * (votes - 1) / (raters - 1)) as coincidences
    from votes
    where raters > 1
    group by corpus, label
),
totals as (
    select
        corpus,
        round(sum(items))::bigint as items,
        sum(judgments)::bigint as n,
        sum(agreeing_items) / sum(items) as agreement,
        sum(coincidences) as coincidences,
        sum(judgments * judgments) as squares
    from labels
    group by all
),
pairs as (
    select corpus, avg(cohen_kappa) as cohen_kappa
    from judgment_pairs
    where source_b = 'crowd'
    group by all
)
select
    corpus,
    coalesce(items, 0) as items,
    coalesce(n, 0) as judgments,
    agreement,
    cohen_kappa,
    (agreement * n * n - squares) / nullif(n * n - squares, 0) as fleiss_kappa,
    1 - (n - 1) * (n - coincidences) / nullif(n * n - squares, 0) as krippendorff_alpha
from (select distinct corpus from votes)
left join totals using (corpus)
left join pairs using (corpus);
