-- How far each corpus of pairs has been mined. The mining views cover only the mined pairs.
-- @pairs The number of pairs.
-- @aligned How many of them have had their words linked.
-- @mined How many of them have been mined.
-- @links The number of word links.
create or replace view mining_status as
with linked as (
    select corpus, count(*) as links from word_links group by corpus
),

counted as (
    select
        corpus,
        count(*) as pairs,
        count(aligned_pairs.pair_id) as aligned,
        count(mined_pairs.pair_id) as mined
    from pairs
    left join aligned_pairs on aligned_pairs.pair_id = pairs.pair_id
    left join mined_pairs on mined_pairs.pair_id = pairs.pair_id
    group by corpus
)

select counted.*, coalesce(links, 0) as links
from counted
left join linked using (corpus);
