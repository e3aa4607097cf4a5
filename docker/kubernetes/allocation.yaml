# Asks the Fleet for one room: kubectl create -f allocation.yaml -o json
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  selectors: # A server that is in use and has space, or else a fresh one.
    - gameServerState: Allocated
      matchLabels: {agones.dev/fleet: tickwire, accepting: "yes"}
      counters:
        rooms: {minAvailable: 1}
    - gameServerState: Ready
      matchLabels: {agones.dev/fleet: tickwire, accepting: "yes"}
      counters:
        rooms: {minAvailable: 1}
  priorities: # The fullest first.
    - {type: Counter, key: rooms, order: Ascending}
  counters:
    rooms: {action: Increment, amount: 1}
