-- For the sentences that the named table lists, each word with every word below it, punctuation aside.
-- @root The position of the word on top.
-- @root_head That word's head.
-- @root_dep That word's dependency.
-- @root_tag That word's tag.
-- @depth How many arcs lie between the two.
create or replace macro subtree_words(listed) as table
with recursive words as (
    from syntax where sentence_id in (select sentence_id from query_table(listed))
),

climbed as (
    select
        sentence_id, position, start_char, end_char, pos, dep, head,
        position as root, head as root_head, dep as root_dep, tag as root_tag, 0 as depth
    from words
    where pos is distinct from 'PUNCT'

    union all

    select below.* replace (
        above.position as root, above.head as root_head, above.dep as root_dep, above.tag as root_tag, depth + 1 as depth
    )
    from climbed as below
    join words as above on above.sentence_id = below.sentence_id and above.position = below.root_head
)

from climbed;
