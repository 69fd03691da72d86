-- Scores for the causal class (Hidey and McKeown, section 6). outcomes names a table with the columns of
-- label_predictions and one named run, by which they are grouped.
create or replace macro classification_scores(outcomes) as table
with counted as (
    select
        run,
        count(*) as items,
        count_if(is_causal) as causal,
        count_if(probability >= 0.5) as called,
        count_if(is_causal and probability >= 0.5) as found,
        count_if(is_causal = (probability >= 0.5)) as correct,
        avg((direction = predicted_direction)::integer) filter (is_causal and probability >= 0.5) as directed
    from query_table(outcomes)
    group by run
)

select
    run,
    items,
    found / greatest(called, 1) as "precision",
    found / greatest(causal, 1) as recall,
    2 * found / greatest(called + causal, 1) as f1,
    correct / items as accuracy,
    directed as direction_accuracy
from counted;
