# The casino, switching dice with an unknown probability p. It has a parameter.
name: Casino that switches with probability p
parameters: [p]
start: {F: 1/2, L: 1/2}
transitions:
  F: {F: 1-p, L: p}
  L: {F: p, L: 1-p}
emissions:
  F: {1: 1/6, 2: 1/6, 3: 1/6, 4: 1/6, 5: 1/6, 6: 1/6}
  L: {6: 1/2, rest}
observations: 2 6 6
