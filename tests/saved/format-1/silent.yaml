format: 1
name: Motif with a deletion
states: [M1, M2, D2, I, M3]
symbols: [A, C, G, T]
silent: [D2]
start: {M1: 1}
end: {M3: 1}
transitions:
  M1: {M2: 3/4, D2: 1/4}
  M2: {I: 1/5, M3: 4/5}
  D2: {I: 1/2, M3: 1/2}
  I: {I: 1/3, M3: 2/3}
  M3: {}
emissions:
  M1: {A: 7/10, C: 1/10, G: 1/10, T: 1/10}
  M2: {A: 1/10, C: 7/10, G: 1/10, T: 1/10}
  I: {A: 1/4, C: 1/4, G: 1/4, T: 1/4}
  M3: {A: 1/10, C: 1/10, G: 1/10, T: 7/10}
observations: [A, G, T]
