-- The numbers of the blocks of 1,024 characters that a stretch of text touches. Overlap joins
-- meet within a block, so a long document costs no more than many short ones.
create or replace macro text_blocks(start_char, end_char) as
range(start_char >> 10, ((end_char - 1) >> 10) + 1);
