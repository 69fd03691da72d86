select corpus, pattern, occurrences, example
from polarity_patterns
where $chosen
    and corpus in (select corpus from crowd_spans where label in ('SUP', 'SUP_BY'))
qualify row_number() over (partition by corpus order by occurrences desc, pattern) <= 20
order by occurrences desc, pattern;
