-- Which labels workers confuse more often than chance (Hanawa et al., Table 4, equations 1 and 2).
-- A confusion is a worker's span with the offsets of a 2-match span and another label.
-- @correct_label The label of the 2-match span.
-- @incorrect_label The label that the worker gave.
-- @observed How often that happened.
-- @expected How often it would if wrong labels followed the labels' shares of all annotations.
-- @deviation observed / expected - 1; NULL when the correct label was never confused.
create or replace view confusion_deviations as
with voted as not materialized (from span_votes),
labels as (
    select corpus, label, sum(votes) as annotations
    from voted
    group by all
),
confusions as (
    select agreed.corpus, agreed.label as correct_label, given.label as incorrect_label, sum(given.votes) as observed
    from voted as agreed
    join voted as given using (corpus, document_id, start_char, end_char)
    where agreed.votes >= 2 and given.label <> agreed.label and given.fragments is not distinct from agreed.fragments
    group by all
),
cells as (
    select correct.corpus, correct.label as correct_label, incorrect.label as incorrect_label, incorrect.annotations
    from labels as correct
    join labels as incorrect using (corpus)
    where correct.label <> incorrect.label
),
counted as (
    select
        corpus, correct_label, incorrect_label,
        coalesce(observed, 0)::bigint as observed,
        coalesce(sum(confusions.observed) over errors, 0) * annotations / sum(annotations) over errors as expected
    from cells
    left join confusions using (corpus, correct_label, incorrect_label)
    window errors as (partition by corpus, correct_label)
)
select *, observed / nullif(expected, 0) - 1 as deviation
from counted;
