-- The logarithm of the number of ways to choose k things of n.
create or replace macro log_choose(n, k) as
lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1);
