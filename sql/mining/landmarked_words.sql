-- The rows of pair_words, marking those that show most surely which parts of two passages correspond.
-- @is_landmark Whether it is a content word or name that both passages have.
create or replace view landmarked_words as
select *, is_shared and kind in ('content', 'name') as is_landmark
from pair_words;
