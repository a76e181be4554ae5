"""Drift Lab: see, teach and tune learning under concept drift."""
