-- A passage's letters and digits in lower case, which are the same whether or not it is tokenised.
create or replace macro passage_key(passage) as
regexp_replace(lower(passage), '-[lr][rsc]b-|[^\pL\pN]+?', '', 'g');
