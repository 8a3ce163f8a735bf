# The table of `heedful demo`, and of `heedful run` when no scene is given.
objects:
  - {id: cup, shape: cup, colour: [210, 45, 40], size: [0.065, 0.065, 0.08], at: [0.66, -0.24]}
  - {id: green box, shape: box, colour: [45, 160, 75], size: [0.09, 0.09, 0.09], at: [0.74, 0.04]}
  - {id: blue box, shape: box, colour: [50, 95, 215], size: [0.09, 0.09, 0.09], at: [0.72, 0.33]}
  - {id: duck, shape: duck, colour: [245, 215, 45], size: [0.085, 0.064, 0.074], at: [0.45, 0.22]}
  - {id: bowl, shape: bowl, colour: [240, 135, 30], size: [0.14, 0.14, 0.052], at: [0.47, -0.08]}
