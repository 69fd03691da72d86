-- Whether a node is the phrase or holds it as whole words: "flash flood" mentions "floods".
create or replace macro mentions(node, phrase) as contains(' ' || node || ' ', ' ' || concept(phrase) || ' ');
