# One honest die, to compare with the casino by `classify`.
name: Fair die
symbols: [1, 2, 3, 4, 5, 6]
start: {F: 1}
transitions:
  F: {F: 1}
emissions:
  F: uniform
