-- A linear model's probability and direction for each span. The arguments are those of feature_contributions.
-- The paper predicts no direction: it is the phrase's own in training, or else follows from its grammar.
create or replace macro linear_predictions(spans, weights, phrases) as table
with scored as (
    select span_id, 1 / (1 + exp(least(-sum(contribution), 700))) as probability
    from feature_contributions(spans, weights, phrases)
    group by span_id
),

grammar as (
    select
        span_id,
        arg_max(lower(tokens.text), position) as last_word,
        bool_or(pos = 'VERB' and lower(lemma) not in ('owe', 'give', 'follow', 'attribute', 'depend')) as has_verb,
        bool_or(lower(lemma) in ('so', 'result', 'consequence', 'response') or pos in ('ADV', 'CCONJ')) as looks_ahead,
        bool_or(lower(lemma) in ('because', 'due', 'since')) as looks_back
    from query_table(spans) as span
    join tokens
        on tokens.sentence_id = span.sentence_id
        and tokens.start_char < span.end_char
        and tokens.end_char > span.start_char
    group by span_id
)

select
    span_id,
    probability,
    coalesce(
        known.direction,
        case
            when looks_back or last_word in ('of', 'by', 'from', 'on') then 'reason'
            when has_verb or looks_ahead then 'result'
            else 'reason'
        end
    ) as direction
from (select span_id, model, phrase from span_texts(spans))
join scored using (span_id)
left join grammar using (span_id)
left join query_table(phrases) as known using (model, phrase);
