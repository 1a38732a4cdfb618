format: 1
name: Casino that switches with probability p
states: [F, L]
symbols: [1, 2, 3, 4, 5, 6]
parameters: [p]
start: {F: 1/2, L: 1/2}
transitions:
  F: {F: 1 - p, L: p}
  L: {F: p, L: 1 - p}
emissions:
  F: {1: 1/6, 2: 1/6, 3: 1/6, 4: 1/6, 5: 1/6, 6: 1/6}
  L: {1: 1/10, 2: 1/10, 3: 1/10, 4: 1/10, 5: 1/10, 6: 1/2}
observations: [2, 6, 6]
