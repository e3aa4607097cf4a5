# docker compose -f docker/compose.yaml [--profile load] [--profile metrics] up
# For TLS, add -f docker/compose.tls.yaml.
name: tickwire

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges]

x-tickwire: &tickwire
  <<: *confined
  image: tickwire
  pull_policy: never # It is built here. One of that name in a registry is somebody else's.

services:
  server:
    <<: *tickwire
    build: {context: .., dockerfile: docker/Dockerfile}
    restart: unless-stopped
    environment:
      TICKWIRE_SCENE: /game/${SCENE:-playground.json}
      # These are passed on, if they are set.
      TICKWIRE_ADMIN_TOKEN:
      TICKWIRE_JOIN_SECRET:
      TICKWIRE_STATE_DIR:
      TICKWIRE_WEB:
    ports:
      - ${PUBLISH:-127.0.0.1}:7777:7777
      - ${PUBLISH:-127.0.0.1}:7778:7778
    volumes:
      - ${GAME:-../examples/scenes}:/game:ro
      - state:/state

  load:
    <<: *tickwire
    profiles: [load]
    depends_on:
      server: {condition: service_healthy}
    environment:
      TICKWIRE_JOIN_TOKEN:
    entrypoint: [tickwire, load]
    command:
      - server:7777
      - --clients=${LOAD_CLIENTS:-100}
      - --seconds=${LOAD_SECONDS:-60}
      - --input-rate=60
    healthcheck: {disable: true}

  prometheus:
    <<: *confined
    profiles: [metrics]
    image: docker.io/prom/prometheus:v3.5.0
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - prometheus:/prometheus

volumes:
  state:
  prometheus:
