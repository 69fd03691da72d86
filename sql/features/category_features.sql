-- Features 3 to 8 of section 5.2: the WordNet and VerbNet categories of the root of each section, and of
-- the arguments before and after the connective. words names the rows of section_words for the spans.
create or replace macro category_features(spans, words) as table
with slots (section, role) as (
    values
        ('connective', 'root'), ('before', 'root'), ('after', 'root'),
        ('before', 'argument'), ('after', 'argument')
),

marked as (
    select * from query_table(words) where role is not null
),

-- A noun that WordNet lacks takes its named-entity type.
categories as (
    select
        span_id, section, role, 'wordnet' as lexicon,
        coalesce(category, if(word_class = 'noun', 'noun.' || lower(nullif(entity, '')), null)) as category
    from marked
    left join wordnet_categories using (lemma, word_class)
    union
    select span_id, section, role, 'verbnet', verb_class
    from marked
    join verbnet_classes using (lemma)
    where word_class = 'verb'
),

every_slot as (
    select span_id, section, role, lexicon
    from query_table(spans), slots, (values ('wordnet'), ('verbnet')) as lexicons (lexicon)
)

select
    span_id,
    lexicon,
    section,
    concat(lexicon, ':', section, ':', role, '=', coalesce(category, 'none')) as feature
from every_slot
left join (from categories where category is not null) using (span_id, section, role, lexicon);
