with edges as (
    select * from corpus_edges where $chosen
),
nodes as (
    select corpus, node, count(*) as degree
    from (select corpus, unnest([cause, effect]) as node from edges)
    group by all
)
select edges.corpus, cause, effect, polarity, support
from edges
join nodes as causes on causes.corpus = edges.corpus and causes.node = cause
join nodes as effects on effects.corpus = edges.corpus and effects.node = effect
qualify row_number() over (
    partition by edges.corpus
    order by support * (causes.degree + effects.degree) / (length(cause || effect) + 20) desc, cause, effect, polarity
) <= 50
order by support desc, cause, effect, polarity;
