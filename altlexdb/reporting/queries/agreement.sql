select corpus, label, measure, f1, documents
from span_agreement
where $chosen and f1 is not null
qualify dense_rank() over (partition by corpus order by documents desc, label) <= 10
order by label, measure;
