observations: 2 6 6
viterbi:                    # also: forward, backward, posterior, predicted, filter
  F: [1/2·1/6, 1/120, 0.0011]
  L: [1/20, 1/60, "?"]
pointers:                   # a state's name, or its number from 1
  F: [0, F, L]
  L: [0, F, L]
path: F L L
probability: 1/200          # of the best path
likelihood: 17/1125         # P(x)
posterior_path: F L L
pairs: {F: {L: [55/136, 21/136]}}
paths: {F F L: 1/600}       # and path_posteriors
stationary: {F: 1/2, L: 1/2}
predict:
  steps: 1
  state: {F: 0.44}
  symbol: {6: 0.35}
train:                      # one round; may say `keep` and `method`
  counts: {transitions: {F: {F: 33/136}}}
  transitions: {F: {F: 33/109, L: 76/109}}
