-- The accepted spans of people and models. Consensus, which may be out of date, is not here.
create or replace view accepted_spans as
select * exclude (accepted)
from graded_spans
where accepted and source <> 'consensus';
