-- The crowd's part of span_work.
create or replace view crowd_work as
select * from span_work where source = 'crowd';
