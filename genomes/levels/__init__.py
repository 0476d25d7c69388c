"""Levels as genomes: how they are made and varied, how alike they are, and their proofs."""
