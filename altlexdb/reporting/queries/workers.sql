select
    corpus,
    worker,
    assignments + judgments as tasks,
    failed,
    coalesce(crowd_f1, crowd_accuracy) as with_workers,
    coalesce(expert_f1, expert_accuracy) as with_experts
from worker_quality
where $chosen and coalesce(with_workers, with_experts) is not null
qualify row_number() over (partition by corpus order by tasks desc, worker) <= 400
order by tasks desc, worker;
