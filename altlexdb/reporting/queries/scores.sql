with latest as (
    select * from evaluations
    where $chosen
    qualify row_number() over (partition by corpus, model, label, measure order by evaluated_at desc) = 1
)
select corpus, model, label, measure, items, "precision", recall, f1, accuracy
from latest
qualify row_number() over (partition by corpus order by f1 desc, model, label, measure) <= 40
order by f1 desc, model, label, measure;
