-- The crowd's accepted judgments.
create or replace view crowd_judgments as
select corpus, item, worker, label
from judgments
where source = 'crowd' and accepted;
