"""Devices, kinematics, planning and the stop latch."""
