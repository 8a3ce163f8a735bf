"""A lab's own command. See examples/water_plants.yaml."""


def water(plant: str) -> str:
    """Each slot is an argument. What it returns, the robot says."""
    return f"I have watered the {plant.lower()}."
