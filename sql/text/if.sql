-- DuckDB's own if, stored so that DuckDB 1.5, which has no function of that name, can read the views.
create or replace macro "if"(condition, yes, no) as case when condition then yes else no end;
