-- The experts' part of span_work.
create or replace view expert_work as
select * from span_work where source = 'expert';
