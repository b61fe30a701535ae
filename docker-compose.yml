# Described in docs/school.md. Put your own settings in docker-compose.override.yml.

x-service: &service
  build: .
  user: "1000:1000"
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  pids_limit: 2048

x-settings: &settings
  SPARK_FORGE_DATABASE_URL: postgresql://forge@db:5432/forge
  SPARK_FORGE_DATABASE_PASSWORD_FILE: /var/lib/spark-forge-password/password
  SPARK_FORGE_ENGINE_ADDRESS: spark:15002
  SPARK_FORGE_ENGINE_TOKEN_FILE: /var/lib/spark-forge-token/token

x-depends-on: &depends-on
  db: {condition: service_healthy}
  spark: {condition: service_healthy}

x-health-check: &health-check
  interval: 10s
  timeout: 5s
  retries: 3
  start_period: 180s

services:
  web:
    <<: *service
    command: [spark-forge, serve, --host, 0.0.0.0, --port, "8000"]
    environment: *settings
    depends_on: *depends-on
    networks: [outside, database, engine]
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - data:/var/lib/spark-forge
      - password:/var/lib/spark-forge-password:ro
      - token:/var/lib/spark-forge-token:ro
    mem_limit: 2g
    stop_grace_period: 40s
    healthcheck:
      <<: *health-check
      test:
        - CMD
        - python
        - -c
        - |
          from http.client import HTTPConnection
          web = HTTPConnection("127.0.0.1", 8000)
          web.request("GET", "/readyz")
          raise SystemExit(web.getresponse().status != 200)

  # Scale it with `docker compose up --scale worker=4`. It needs the outside to send scores.
  worker:
    <<: *service
    command: [spark-forge, worker, --heartbeat-file, /home/forge/heartbeat]
    environment: *settings
    depends_on: *depends-on
    networks: [outside, database, engine]
    volumes:
      - password:/var/lib/spark-forge-password:ro
      - token:/var/lib/spark-forge-token:ro
    mem_limit: 2g
    stop_grace_period: 30s
    healthcheck:
      <<: *health-check
      test: [CMD, sh, -c, "find /home/forge/heartbeat -mmin -1 | grep -q ."]

  # It writes its token on the first start, and can be scaled too.
  spark:
    <<: *service
    command: [spark-forge, engine, --host, 0.0.0.0, --port, "15002"]
    environment:
      SPARK_FORGE_ENGINE_TOKEN_FILE: /var/lib/spark-forge-token/token
    networks: [engine]
    volumes:
      - token:/var/lib/spark-forge-token
    mem_limit: 3g
    stop_grace_period: 40s
    healthcheck:
      <<: *health-check
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 15002))"]

  # It writes its password on the first start.
  db:
    <<: *service
    build: {context: ., target: database}
    user: postgres
    command: [start-postgres, -h, 0.0.0.0, -p, "5432", -c, max_connections=300]
    environment:
      PGDATA: /var/lib/spark-forge-database/15
      PASSWORD_FILE: /var/lib/spark-forge-password/password
    networks: [database]
    volumes:
      - database:/var/lib/spark-forge-database
      - password:/var/lib/spark-forge-password
    mem_limit: 1g
    shm_size: 256m
    stop_grace_period: 60s
    healthcheck:
      <<: *health-check
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, forge]

networks:
  outside:
  database: {internal: true}
  engine: {internal: true}

volumes:
  data:
  database:
  password:
  token:
