"""Devices behind a rosbridge."""
