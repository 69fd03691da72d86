-- Whether two stretches overlap, and begin to do so in this block, which keeps each pair once.
create or replace macro first_shared_block(block, start_a, end_a, start_b, end_b) as
start_a < end_b and start_b < end_a and block = greatest(start_a, start_b) >> 10;
