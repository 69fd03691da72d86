-- Text with each run of white space made one space, and none at the ends.
create or replace macro one_line(text) as trim(regexp_replace(text, '[\s\pZ]+', ' ', 'g'));
