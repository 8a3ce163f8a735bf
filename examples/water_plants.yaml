# heedful --config examples/water_plants.yaml run
commands:
  slots:
    plant: [FERN, CACTUS]
  known:
    WATER: {slots: [plant], says: "water the {plant}", call: "examples/water_plants.py:water"}
