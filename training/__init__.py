"""Scenarios, the learner and evaluation."""
