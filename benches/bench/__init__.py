"""Benchmarks of treegen beside its peers."""
