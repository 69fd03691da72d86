-- Compares each worker of the table named `marked` with every other worker of the table named
-- `reference` on the same document and label (Hanawa et al., sections 3.3 and 4.1). Both have
-- the columns of span_work. F1 is sum(matched) / sum(units) over any grouping of the rows.
create or replace macro span_scores(marked, reference) as table
with marked_pieces as (from span_pieces(marked)),
reference_pieces as (from span_pieces(reference))
select * exclude (other_worker) from piece_scores('marked_pieces', 'reference_pieces');
