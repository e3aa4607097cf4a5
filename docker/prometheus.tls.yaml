scrape_configs:
  - job_name: tickwire
    scrape_interval: 5s
    scheme: https
    # The certificate bears the public name, and this request never leaves the compose network.
    tls_config: {insecure_skip_verify: true}
    static_configs:
      - targets: ["server:7778"]
