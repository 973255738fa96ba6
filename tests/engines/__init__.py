"""Spark, Trino and PyIceberg against Skep, checked in its database and its directories."""
