-- Links between the words of each pair. Positions count tokens from 0 within each passage.
create or replace view word_links as
select pairs.corpus, pairs.pair_number, source_position, target_position, probability, pair_id
from pair_links
join pairs using (pair_id);
