"""Checking a formula on an instance: at some indices, or at all of them."""

STEPS = 8  # the last index that is checked, unless an example says otherwise
