# A casino switches between a fair die F and a loaded die L. Which die made each roll?
name: Dishonest casino
start: {F: 1/2, L: 1/2}
transitions:                # from: {to: probability}
  F: {F: 0.6, L: 0.4}
  L: {F: 0.4, L: 0.6}
emissions:                  # state: {symbol: probability}
  F: {1: 1/6, 2: 1/6, 3: 1/6, 4: 1/6, 5: 1/6, 6: 1/6}
  L: {1: 1/10, 2: 1/10, 3: 1/10, 4: 1/10, 5: 1/10, 6: 1/2}
