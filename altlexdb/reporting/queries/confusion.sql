select corpus, correct_label, incorrect_label, observed, expected, deviation
from (
    select
        *,
        sum(observed) over (partition by corpus, correct_label) as missed,
        sum(observed) over (partition by corpus, incorrect_label) as misused
    from confusion_deviations
    where $chosen
)
where missed > 0
qualify dense_rank() over (partition by corpus order by missed desc, correct_label) <= 10
    and dense_rank() over (partition by corpus order by misused desc, incorrect_label) <= 10
order by correct_label, incorrect_label;
