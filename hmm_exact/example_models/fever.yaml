# The patient of Wikipedia's article on the Viterbi algorithm.
name: Fever
start: {Healthy: 0.6, Fever: 0.4}
transitions:
  Healthy: {Healthy: 0.7, Fever: 0.3}
  Fever: {Healthy: 0.4, Fever: 0.6}
emissions:
  Healthy: {normal: 0.5, cold: 0.4, dizzy: 0.1}
  Fever: {normal: 0.1, cold: 0.3, dizzy: 0.6}
observations: normal cold dizzy
