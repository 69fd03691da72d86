select corpus, m, n, round(avg(f1), 4) as f1
from workers_needed
where $chosen and measure = 'character' and n <= 5
group by corpus, m, n
qualify max(m) over (partition by corpus) > 1
order by n, m;
