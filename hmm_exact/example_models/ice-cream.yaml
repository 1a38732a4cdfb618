# Eisner's diary of ice creams on cold and hot days. It has an end probability.
name: Ice cream
start: {C: 0.5, H: 0.5}
transitions:
  C: {C: 0.8, H: 0.1}
  H: {C: 0.1, H: 0.8}
end: {C: 0.1, H: 0.1}
emissions:
  C: {1: 0.7, 2: 0.2, 3: 0.1}
  H: {1: 0.1, 2: 0.2, 3: 0.7}
observations: 2 3 3 2 3 2 3 2 2 3 1 3 3 1 1 1 2 1 1 1 3 1 2 1 1 1 2 3 3 2 3 2 2
