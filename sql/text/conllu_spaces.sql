-- White space as the MISC column of CoNLL-U spells it.
create or replace macro conllu_spaces(gap) as
replace(replace(replace(replace(gap, ' ', '\s'), e'\t', '\t'), e'\r', '\r'), e'\n', '\n');
