# Russell and Norvig's guard infers the weather from an umbrella. It has a prior at t = 0.
name: Umbrella world
prior: {rain: 0.5, dry: 0.5}
transitions:
  rain: {rain: 0.7, dry: 0.3}
  dry: {rain: 0.3, dry: 0.7}
emissions:
  rain: {umbrella: 0.9, none: 0.1}
  dry: {umbrella: 0.2, none: 0.8}
observations: umbrella umbrella none
