FROM debian:bookworm-slim AS database
RUN apt-get update \
    && apt-get install -y --no-install-recommends postgresql-15 \
    && rm -rf /var/lib/apt/lists/* /var/lib/postgresql/15
# A new named volume takes its owner from the folder that it is mounted on.
RUN install -d -o postgres -g postgres -m 700 /var/lib/spark-forge-database \
    && install -d -o postgres -g postgres -m 755 /var/lib/spark-forge-password
COPY app/db/start-postgres.sh /usr/local/bin/start-postgres
RUN chmod 755 /usr/local/bin/start-postgres
USER postgres
# On SIGTERM, PostgreSQL would wait for every client to leave.
STOPSIGNAL SIGINT
CMD ["start-postgres", "-h", "0.0.0.0"]

FROM node:20-bookworm-slim AS front-end
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --omit=dev
COPY static/src static/src
RUN npm run build

FROM python:3.11-slim-bookworm AS packages
WORKDIR /source
RUN python -m venv /opt/spark-forge
# PySpark is most of the image. In its own layer, it outlasts edits to the code and the course.
COPY constraints.txt ./
RUN /opt/spark-forge/bin/pip install --no-cache-dir --constraint constraints.txt "pyspark[connect]"
COPY . .
COPY --from=front-end /source/static/dist static/dist
RUN /opt/spark-forge/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim-bookworm
RUN apt-get update \
    && apt-get install -y --no-install-recommends openjdk-17-jre-headless libseccomp2 procps \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --create-home --user-group --uid 1000 forge \
    && install -d -o forge -g forge -m 700 /var/lib/spark-forge /var/lib/spark-forge-token
COPY --from=packages /opt/spark-forge /opt/spark-forge
ENV PATH=/opt/spark-forge/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    SPARK_FORGE_DATA_DIR=/var/lib/spark-forge
USER forge
WORKDIR /home/forge
EXPOSE 8000
CMD ["spark-forge", "serve", "--host", "0.0.0.0"]
