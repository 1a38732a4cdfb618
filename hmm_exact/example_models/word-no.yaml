# A made-up word of two sounds, the second a mixture; see also word-yes and silence.
name: "no"
start: {n: 1}
transitions:
  n: {n: 0.6, o: 0.4}
  o: {o: 0.8}
end: {o: 0.2}
densities:
  n: {mean: [3, 3], covariance: [[1, 0.2], [0.2, 1]]}
  o:
    - {weight: 0.7, mean: [7, 2], covariance: [[1.5, 0], [0, 0.5]]}
    - {weight: 0.3, mean: [6, 4], covariance: [[1, 0], [0, 1]]}
