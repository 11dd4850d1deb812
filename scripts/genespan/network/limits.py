"""Limits that both the equations and the plan of a run go by."""

MOST_REGULATORS = 20_000
LEAST_DETECTED_SHARE = 0.05
