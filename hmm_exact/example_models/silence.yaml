# Background noise, to compare with word-yes and word-no by `classify`.
name: silence
start: {hush: 1}
transitions:
  hush: {hush: 0.9}
end: {hush: 0.1}
densities:
  hush: {mean: [0.5, 4], covariance: [[0.5, 0], [0, 6]]}
