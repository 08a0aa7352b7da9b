"""Checking a formula on an instance: at some indices, or at all of them."""
