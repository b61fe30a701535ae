x-service: &service
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  # Not published: only `web` reaches it, with the token that the engine writes on its first start.
  spark:
    <<: *service
    command: [spark-forge, engine, --host, 0.0.0.0, --port, "15002"]
    environment:
      SPARK_FORGE_ENGINE_TOKEN_FILE: /var/lib/spark-forge-token/token
    volumes:
      - token:/var/lib/spark-forge-token

  web:
    <<: *service
    command: [spark-forge, serve, --host, 0.0.0.0]
    depends_on: [spark]
    environment:
      SPARK_FORGE_ENGINE_ADDRESS: spark:15002
      SPARK_FORGE_ENGINE_TOKEN_FILE: /var/lib/spark-forge-token/token
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - data:/var/lib/spark-forge
      - token:/var/lib/spark-forge-token:ro

volumes:
  data:
  token:
