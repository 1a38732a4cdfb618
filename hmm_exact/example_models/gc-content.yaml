# Gonze's stretches of DNA with high and low GC content.
name: GC content
start: {H: 0.5, L: 0.5}
transitions:
  H: {H: 0.5, L: 0.5}
  L: {H: 0.4, L: 0.6}
emissions:
  H: {A: 0.2, C: 0.3, G: 0.3, T: 0.2}
  L: {A: 0.3, C: 0.2, G: 0.2, T: 0.3}
observations: GGCACTGAA
