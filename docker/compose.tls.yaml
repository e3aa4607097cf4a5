# TLS=FOLDER TLS_NAME=game.example docker compose -f docker/compose.yaml -f docker/compose.tls.yaml up
services:
  server:
    environment:
      TICKWIRE_TLS_CERT: /tls/fullchain.pem
      TICKWIRE_TLS_KEY: /tls/privkey.pem
    volumes: # The folder and not its files, so that a renewal shows.
      - ${TLS:?must name the folder with fullchain.pem and privkey.pem}:/tls:ro

  load:
    entrypoint: [tickwire, load, --tls-ca=/fullchain.pem, "--tls-name=${TLS_NAME:-localhost}"]
    volumes:
      - ${TLS}/fullchain.pem:/fullchain.pem:ro

  prometheus:
    volumes:
      - ./prometheus.tls.yaml:/etc/prometheus/prometheus.yml:ro
