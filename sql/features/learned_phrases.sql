-- The rows of model_phrases that training examples give. examples names a table with example (shared by
-- the two sides of a pair), phrase, is_causal and direction. others names a table shaped like
-- classed_phrases, whose class "other" labelled examples cannot supply.
create or replace macro learned_phrases(examples, others) as table
with aligned as (
    -- A label that is in no pair counts as a phrase aligned to nothing.
    select min(phrase) as source_phrase, if(count(*) = 1, '', max(phrase)) as target_phrase, is_causal
    from query_table(examples)
    group by example, is_causal
),

classed as (
    select '' as corpus, source_phrase, target_phrase, if(is_causal, 'causal', 'noncausal') as class, 1 as occurrences
    from aligned
    union all
    select '', source_phrase, target_phrase, class, occurrences
    from query_table(others)
    where class = 'other'
),

directions as (
    select
        phrase,
        count(*) filter (is_causal) as causal_examples,
        case sign(count(*) filter (direction = 'reason') - count(*) filter (direction = 'result'))
            when 1 then 'reason'
            when -1 then 'result'
        end as direction
    from query_table(examples)
    group by phrase
),

seeded as (
    select lower(phrase) as phrase, min(direction) as direction from seeds group by all
)

select
    phrase,
    causal_examples,
    causal as kld_causal,
    noncausal as kld_noncausal,
    coalesce(directions.direction, seeded.direction) as direction
from phrase_divergences('classed')
join directions using (phrase)
left join seeded using (phrase);
