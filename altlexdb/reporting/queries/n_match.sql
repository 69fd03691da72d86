with curves as (
    select corpus, label, n, spans, f1, max(spans) over (partition by corpus, label) as marked
    from n_match_agreement
    where $chosen and measure = 'exact' and n <= 20
)
select * exclude (marked)
from curves
qualify dense_rank() over (partition by corpus order by marked desc, label) <= 10
    and max(n) over (partition by corpus) > 1
order by label, n;
