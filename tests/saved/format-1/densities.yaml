format: 1
name: no
states: [n, o]
start: {n: 1}
end: {o: 0.2}
transitions:
  n: {n: 0.6, o: 0.4}
  o: {o: 0.8}
densities:
  n: {mean: [3, 3], covariance: [[1, 0.2], [0.2, 1]]}
  o: [{weight: 0.7, mean: [7, 2], covariance: [[1.5, 0], [0, 0.5]]}, {weight: 0.3, mean: [6, 4], covariance: [[1, 0], [0, 1]]}]
