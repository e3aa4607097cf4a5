# 1,000 players from four pods, for a minute, against the Service of deployment.yaml.
apiVersion: batch/v1
kind: Job
metadata:
  name: tickwire-load
spec:
  parallelism: 4
  completions: 4
  backoffLimit: 0
  activeDeadlineSeconds: 600
  ttlSecondsAfterFinished: 3600
  template:
    spec:
      restartPolicy: Never
      enableServiceLinks: false
      automountServiceAccountToken: false
      affinity:
        podAntiAffinity: # Beside the server, the load would compete with what it measures.
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: {app: tickwire}
      containers:
        - name: load
          image: tickwire:0.2.0
          command: [tickwire, load]
          args:
            - tickwire:7777
            - --clients=250
            - --seconds=60
            - --input-rate=60
            - --save=-
            #tls - --tls-name=game.example
          #join env:
          #join   - name: TICKWIRE_JOIN_TOKEN
          #join     valueFrom:
          #join       secretKeyRef: {name: tickwire-load, key: token}
          resources:
            requests: {cpu: 500m, memory: 128Mi}
            limits: {memory: 512Mi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
