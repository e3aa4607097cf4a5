# Servers of 32 rooms each under Agones, and their autoscaler. See docs/kubernetes.md.
# Take away the marks "#join" and "#tls", with the space after them, to turn those on.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: tickwire
spec:
  replicas: 2
  scheduling: Packed
  # Agones marks the busy servers that an update leaves behind. They get no new rooms, and end once empty.
  allocationOverflow:
    labels: {accepting: "no"}
  template:
    metadata:
      labels: {accepting: "yes"}
    spec:
      ports:
        - {name: game, portPolicy: Dynamic, containerPort: 7777, protocol: TCP}
        - {name: http, portPolicy: Dynamic, containerPort: 7778, protocol: TCP}
      counters:
        rooms: {count: 0, capacity: 32}
      health: {initialDelaySeconds: 30, periodSeconds: 5, failureThreshold: 3}
      eviction: {safe: Always}
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "7778"
            #tls prometheus.io/scheme: https
        spec:
          enableServiceLinks: false # They would set TICKWIRE_PORT beside a Service of that name.
          terminationGracePeriodSeconds: 600 # The drain, and 10 s.
          containers:
            - name: server
              image: tickwire:0.2.0
              # The counter's capacity, and the default room.
              args: [--log-format=json, --drain-seconds=590, --max-rooms=33]
              env:
                - name: TICKWIRE_ADMIN_TOKEN
                  valueFrom:
                    secretKeyRef: {name: tickwire, key: admin-token, optional: true}
                #join - name: TICKWIRE_JOIN_SECRET
                #join   valueFrom:
                #join     secretKeyRef: {name: tickwire, key: join-secret}
                #tls - {name: TICKWIRE_TLS_CERT, value: /tls/tls.crt}
                #tls - {name: TICKWIRE_TLS_KEY, value: /tls/tls.key}
              resources: # No CPU limit: once one is spent, every room freezes for several ticks.
                requests: {cpu: "1", memory: 256Mi}
                limits: {memory: 1Gi}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
                seccompProfile: {type: RuntimeDefault}
              volumeMounts:
                - {name: state, mountPath: /state}
                #tls - {name: tls, mountPath: /tls, readOnly: true}
          volumes:
            - {name: state, emptyDir: {}}
            #tls - {name: tls, secret: {secretName: tickwire-tls}}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: tickwire
spec:
  fleetName: tickwire
  policy:
    type: Counter
    # In rooms: one server's worth is kept free, on 2 to 20 servers.
    counter: {key: rooms, bufferSize: 32, minCapacity: 64, maxCapacity: 640}
