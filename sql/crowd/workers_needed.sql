-- F1 against the experts when n of m workers must agree (Hanawa et al., Figure 6), pooled over
-- every choice of m workers. No choice is listed: of a unit's votes, the number that falls
-- among m workers is hypergeometric. Documents with fewer than m workers are left out.
-- @m How many workers are paid for, up to 20.
-- @n How many of them must mark a unit.
-- @measure exact keeps spans, as n-match does; character keeps the characters that n workers marked.
-- @precision The share of the kept units that the experts marked.
-- @recall The share of the experts' units that are kept.
-- @f1 Their harmonic mean.
create or replace view workers_needed as
with teams as (
    select *, unnest(range(1, least(workers, 20) + 1)) as m
    from checked_votes
),
draws as (
    select *, unnest(range(1, m + 1)) as n
    from teams
),
chances as (
    select
        *,
        coalesce(list_sum(list_transform(
            range(greatest(n, m - (workers - votes)), least(m, votes) + 1),
            lambda drawn: exp(log_choose(votes, drawn) + log_choose(workers - votes, m - drawn) - log_choose(workers, m))
        )), 0) as chance
    from draws
)
select
    corpus, label, measure, m, n,
    sum(chance * hits) / nullif(sum(chance * marked_units), 0) as precision,
    sum(chance * hits) / nullif(sum(hits), 0) as recall,
    2 * sum(chance * hits) / nullif(sum(chance * marked_units) + sum(hits), 0) as f1
from chances
group by all;
