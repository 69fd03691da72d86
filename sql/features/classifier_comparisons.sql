-- For each two models evaluated on one corpus, the connectives that only one of them got right: the counts
-- of a binomial test (Hidey and McKeown, footnote 5).
-- @baseline The model that it is compared with.
-- @wins How many connectives the model got right and the baseline wrong.
-- @losses How many the baseline got right and the model wrong.
create or replace view classifier_comparisons as
with marked as (
    select
        corpus, model, sentence_id, predictions.start_char, predictions.end_char,
        is_causal = (probability >= 0.5) as is_right
    from label_predictions as predictions
    join sentences using (sentence_id)
    join documents using (document_id)
)

select
    corpus,
    own.model,
    other.model as baseline,
    count(*) filter (own.is_right and not other.is_right) as wins,
    count(*) filter (other.is_right and not own.is_right) as losses
from marked as own
join marked as other using (corpus, sentence_id, start_char, end_char)
where own.model <> other.model
group by all;
