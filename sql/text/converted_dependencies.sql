-- The arcs of Universal Dependencies parses, redrawn as spaCy's English models draw them: a preposition
-- heads its object, and a copula heads its clause. Read it through syntax.
create or replace view converted_dependencies as
with words as (
    select tokens.sentence_id, tokens.position, tokens.head, lower(tokens.dep) as dep, tokens.lemma
    from tokens
    join sentences using (sentence_id)
    join documents using (document_id)
    where documents.scheme = 'ud' and documents.language = 'en'
),

-- The function words that take over from a content word.
promoted as (
    select
        sentence_id,
        head as position,
        min(position) filter (dep = 'case' and position < head) as preposition,
        min(position) filter (dep = 'cop') as copula,
        arg_min(lower(lemma), position) filter (dep = 'case') = 'by' as is_by,
        bool_or(dep in ('aux:pass', 'auxpass')) as is_passive
    from words
    where dep in ('case', 'cop', 'aux:pass', 'auxpass')
    group by sentence_id, head
),

labelled as (
    select
        words.*,
        -- What belongs to the clause moves to the copula; what belongs to the phrase stays.
        case
            when split_part(words.dep, ':', 1) in (
                'nsubj', 'csubj', 'aux', 'mark', 'advcl', 'punct', 'expl', 'parataxis', 'cc'
            ) or words.position < parent.copula or lower(words.lemma) = 'not'
            then coalesce(parent.copula, words.head)
            else words.head
        end as new_head,
        case
            when words.dep = 'root' then 'ROOT'
            when words.dep in ('nsubj:pass', 'csubj:pass', 'aux:pass') then replace(words.dep, ':', '')
            when words.dep in ('acl:relcl', 'advcl:relcl') then 'relcl'
            when words.dep = 'advmod' and lower(words.lemma) in ('not', 'never', 'n''t') then 'neg'
            when words.dep = 'obj' then 'dobj'
            when words.dep = 'iobj' then 'dative'
            when words.dep = 'fixed' then 'pcomp'
            when words.dep like 'flat%' then 'compound'
            when words.dep in ('nmod:poss', 'compound:prt', 'det:predet', 'cc:preconj') then split_part(words.dep, ':', 2)
            when words.dep like 'obl%' then 'npadvmod'
            else split_part(words.dep, ':', 1)
        end as new_dep,
        own.preposition,
        own.copula,
        own.is_by and (parent.is_passive or words.dep = 'obl:agent') as is_agent
    from words
    left join promoted as own using (sentence_id, position)
    left join promoted as parent on parent.sentence_id = words.sentence_id and parent.position = words.head
)

select
    word.sentence_id,
    word.position,
    case
        when word.position = parent.copula then parent.new_head
        when word.position = parent.preposition then coalesce(parent.copula, parent.new_head)
        else coalesce(word.preposition, word.copula, word.new_head)
    end as head,
    case
        when word.position = parent.copula then parent.new_dep
        when word.position = parent.preposition and parent.copula is null and parent.new_dep in ('ROOT', 'conj')
            then parent.new_dep
        when word.position = parent.preposition then if(parent.is_agent, 'agent', 'prep')
        when word.preposition is not null then 'pobj'
        when word.copula is not null then 'attr'
        else word.new_dep
    end as dep
from labelled as word
left join labelled as parent on parent.sentence_id = word.sentence_id and parent.position = word.head;
