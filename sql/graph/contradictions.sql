-- Pairs of concepts that some statements link by promotion and others by suppression.
-- @promoting How many statements say that the cause promotes the effect.
-- @suppressing How many say that it suppresses it.
create or replace macro contradictions(min_support := 1) as table
select
    cause,
    effect,
    count(*) filter (polarity = 'promotes') as promoting,
    count(*) filter (polarity = 'suppresses') as suppressing
from causal_statements
group by all
having promoting >= min_support and suppressing >= min_support
order by least(promoting, suppressing) desc, cause, effect;
