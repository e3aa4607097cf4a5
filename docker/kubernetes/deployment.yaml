# One server behind a Service. See docs/kubernetes.md.
# Take away the marks "#join" and "#tls", with the space after them, to turn those on.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tickwire
spec:
  # A room lives in one process, so a second replica would split its players. Use the Fleet for more.
  replicas: 1
  selector:
    matchLabels: {app: tickwire}
  template:
    metadata:
      labels: {app: tickwire}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "7778"
        #tls prometheus.io/scheme: https
    spec:
      enableServiceLinks: false # They would set TICKWIRE_PORT to the Service's address.
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60 # The drain, and 10 s.
      containers:
        - name: server
          image: tickwire:0.2.0
          args: [--log-format=json, --drain-seconds=50]
          env:
            - name: TICKWIRE_ADMIN_TOKEN
              valueFrom:
                secretKeyRef: {name: tickwire, key: admin-token, optional: true}
            #join - name: TICKWIRE_JOIN_SECRET
            #join   valueFrom:
            #join     secretKeyRef: {name: tickwire, key: join-secret}
            #tls - {name: TICKWIRE_TLS_CERT, value: /tls/tls.crt}
            #tls - {name: TICKWIRE_TLS_KEY, value: /tls/tls.key}
          ports:
            - {name: game, containerPort: 7777}
            - {name: http, containerPort: 7778}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 3
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 3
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
apiVersion: v1
kind: Service
metadata:
  name: tickwire
spec:
  selector: {app: tickwire}
  ports:
    - {name: game, port: 7777, targetPort: game}
    - {name: http, port: 7778, targetPort: http}
