format: 1
name: Problem 3
states: [A, B]
symbols: [x, y, z]
start: {A: 1/3, B: 2/3}
transitions:
  A: {A: 1/4, B: 3/4}
  B: {A: 1/4, B: 3/4}
emissions:
  A: {x: 1/5, y: 3/5, z: 1/5}
  B: {x: 3/5, y: 1/5, z: 1/5}
observations: [y, z, y]
