# Quiet noise with rare bursts of large impulses. It has Gaussian densities.
name: Impulsive noise
start: {quiet: 0.9, burst: 0.1}
transitions:
  quiet: {quiet: 0.95, burst: 0.05}
  burst: {quiet: 0.2, burst: 0.8}
densities:
  quiet: {mean: 0, sd: 1}
  burst: {mean: 0, sd: 8}
