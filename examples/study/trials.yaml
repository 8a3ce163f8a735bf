# A small study. Each participant gets the conditions, and the trials, in an order of their own.
conditions: [never, confidence]
trials:
  - name: cup on a box
    scene: two-boxes.yaml
    intent: {verb: place-on, object: cup, landmark: blue box}
    note: Show the card with the cup on the blue box.
  - name: lift a box
    scene: two-boxes.yaml
    intent: {verb: raise, object: green box}
    note: Show the card with the green box held up.
  - name: free choice
    scene: two-boxes.yaml
    note: Let them choose. Ask what they meant, and note it.
