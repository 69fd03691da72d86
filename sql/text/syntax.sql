-- Tokens with one dependency scheme for all English text, that of spaCy's English models (prep, pobj,
-- dobj, attr, nsubjpass, agent, relcl). Rules read this view instead of tokens.
-- @dep Its relation to its head, in spaCy's English scheme.
create or replace view syntax as
select tokens.* replace (
    if(converted.position is null, tokens.head, converted.head) as head,
    coalesce(converted.dep, tokens.dep) as dep
)
from tokens
left join converted_dependencies as converted using (sentence_id, position);
