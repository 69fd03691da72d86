-- The KL divergence of Bernoulli(p) from Bernoulli(q), in nats, negated when p < q.
-- A class with no data gives q = 1, which is held just below 1 so that the result stays finite.
create or replace macro signed_divergence(p, q) as
sign(p - q) * (p * ln(p / q) + if(p = 1, 0, (1 - p) * ln(greatest(1 - p, 1e-9) / greatest(1 - q, 1e-9))));
