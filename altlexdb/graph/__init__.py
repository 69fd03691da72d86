"""The causal graph."""
