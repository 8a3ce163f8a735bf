objects:
  - {id: cup, shape: cup, colour: [210, 45, 40], size: [0.06, 0.06, 0.075], at: [0.55, -0.22]}
  - {id: green box, shape: box, colour: [45, 160, 75], size: [0.075, 0.075, 0.07], at: [0.68, 0]}
  - {id: blue box, shape: box, colour: [50, 95, 215], size: [0.075, 0.075, 0.07], at: [0.56, 0.24]}
