"""Devices behind a rosbridge, for ROS 1 and ROS 2."""
