"""Sends the same seeded random calls to Skep and to a Java metastore, and compares what happens.

families/       what to send: one file per family of calls, found by being there
draw, samples   the random choices that families are made of
world           what exists, as Java last reported it
side            one server, with its paths, names, times and ids normalised
sequence        plays a seed on two sides
compare         field-level differences between two outcomes
differences     the deliberate ones
survey          a command that collects every mismatch instead of stopping at the first
"""
