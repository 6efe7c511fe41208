"""Solvers, searches and the grid: what makes the mathematics fast and exact. No student needs these."""
