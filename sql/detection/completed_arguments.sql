-- The arguments that a model marked, completed from the sentence before and from the parse. found names a
-- table shaped like relations, and marked one shaped like arguments, which is also the shape of the result.
create or replace macro completed_arguments(found, marked) as table
with relation as (
    select *, if(direction = 'result', 'cause', 'effect') as earlier_role from query_table(found)
),

-- "This caused a panic": a bare demonstrative near the start stands for the sentence before.
pronouns as (
    select argument.relation_id, role
    from query_table(marked) as argument
    join relation using (relation_id)
    join sentences using (sentence_id)
    where lower(argument.text) in ('this', 'that', 'all this', 'all of this')
        and argument.start_char - sentences.start_char <= 12
),

-- "As a result, we left": a connective that is no verb, and has only what follows it in its own sentence.
halves as (
    select relation_id, earlier_role as role
    from relation
    semi join query_table(marked) as argument using (relation_id)
    anti join query_table(marked) as earlier on earlier.relation_id = relation.relation_id and earlier.role = earlier_role
    anti join tokens as verb
        on verb.sentence_id = relation.sentence_id and verb.pos = 'VERB'
        and verb.start_char >= relation.start_char and verb.end_char <= relation.end_char
),

across as (
    select
        relation_id, relation.model, role, previous.start_char,
        rtrim(previous.text, '.!? ') as text,
        (previous.start_char + length(rtrim(previous.text, '.!? ')))::int as end_char
    from (from pronouns union from halves)
    join relation using (relation_id)
    join sentences as own using (sentence_id)
    join sentences as previous on previous.sentence_id = own.sentence_id - 1 and previous.document_id = own.document_id
    where rtrim(previous.text, '.!? ') <> ''
),

learned as (
    from query_table(marked) as argument anti join across using (relation_id, role)
    union all by name
    from across
),

incomplete as (
    from query_table(found)
    where relation_id not in (select relation_id from learned group by all having count(distinct role) = 2)
),

parsed as (
    from parse_arguments('incomplete') as rule
    anti join learned
        on learned.relation_id = rule.relation_id
        and (learned.role = rule.role or (learned.start_char < rule.end_char and rule.start_char < learned.end_char))
)

from learned
union all by name
from parsed;
