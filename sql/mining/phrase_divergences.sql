-- Equations 3 to 6 of Hidey and McKeown and the two signed divergences, from a named table shaped like
-- classed_phrases. Each aligned pair is read both ways, as (s1, s2) and as (s2, s1). As in the authors'
-- code, 1 is added to each numerator and denominator.
create or replace macro phrase_divergences(phrase_table) as table
with readings as (
    select corpus, class, occurrences, source_phrase <> target_phrase as differs, unnest([source_phrase, target_phrase]) as phrase
    from query_table(phrase_table)
),

-- For each class: the readings with the phrase in s1 but not in s2, and those with it in s2.
counted as (
    select
        corpus,
        phrase,
        coalesce(sum(occurrences) filter (class = 'causal' and differs), 0)::bigint as causal_alone,
        coalesce(sum(occurrences) filter (class = 'noncausal' and differs), 0)::bigint as noncausal_alone,
        coalesce(sum(occurrences) filter (class = 'other' and differs), 0)::bigint as other_alone,
        coalesce(sum(occurrences) filter (class = 'causal'), 0)::bigint as causal_seen,
        coalesce(sum(occurrences) filter (class = 'noncausal'), 0)::bigint as noncausal_seen,
        coalesce(sum(occurrences) filter (class = 'other'), 0)::bigint as other_seen
    from readings
    group by corpus, phrase
),

conditions as (
    select
        *,
        sum(causal_seen) over whole - causal_seen as causal_without,
        sum(noncausal_seen) over whole - noncausal_seen as noncausal_without,
        sum(other_seen) over whole - other_seen as other_without
    from counted
    window whole as (partition by corpus)
),

distributions as (
    select
        corpus,
        phrase,
        causal_seen + noncausal_seen + other_seen as occurrences,
        (causal_alone + 1) / (causal_without + 1) as p1,
        (noncausal_alone + 1) / (noncausal_without + 1) as p2,
        (noncausal_alone + other_alone + 1) / (noncausal_without + other_without + 1) as q1,
        (causal_alone + other_alone + 1) / (causal_without + other_without + 1) as q2
    from conditions
)

select corpus, phrase, signed_divergence(p1, q1) as causal, signed_divergence(p2, q2) as noncausal, occurrences, p1, p2, q1, q2
from distributions;
