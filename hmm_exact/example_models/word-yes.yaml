# A made-up word of three sounds, over frames of (energy, pitch); see also word-no and silence.
name: "yes"
start: {y: 1}
transitions:
  y: {y: 0.6, e: 0.4}
  e: {e: 0.7, s: 0.3}
  s: {s: 0.6}
end: {s: 0.4}
densities:
  y: {mean: [4, 6], covariance: [[1, 0.3], [0.3, 1]]}
  e: {mean: [7, 4], covariance: [[1.5, -0.4], [-0.4, 1]]}
  s: {mean: [3, 9], covariance: [[1, 0], [0, 2]]}
