#!/bin/sh
# Gives the tests PostgreSQL's programs, and Docker Compose to read docker-compose.yml.
# They start their own database in a temporary folder, and need no Docker engine.
set -u

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# install APT_PACKAGE DNF_PACKAGE
install() {
    if command -v apt-get >/dev/null; then
        as_root apt-get update -qq && as_root apt-get install -y -qq --no-install-recommends "$1"
    elif command -v dnf >/dev/null; then
        as_root dnf install -y "$2"
    fi
}

has_postgres() {
    command -v pg_isready && { command -v initdb || ls /usr/lib/postgresql/*/bin/initdb; }
} >/dev/null 2>&1

has_compose() {
    test -x .venv/compose/bin/docker-compose || command -v docker-compose || docker compose version
} >/dev/null 2>&1

if ! has_postgres; then
    echo "Installing PostgreSQL for the tests."
    install postgresql postgresql-server
fi
if ! has_postgres; then
    echo "The tests need PostgreSQL. Install it so that initdb and pg_isready are on PATH." >&2
    exit 1
fi

if ! has_compose; then
    echo "Installing Docker Compose for the tests."
    # conda-forge's is the newer.
    command -v micromamba >/dev/null &&
        micromamba create -q -y -p "$PWD/.venv/compose" -c conda-forge docker-compose
    has_compose || install docker-compose docker-compose
fi
if ! has_compose; then
    echo "The tests need Docker Compose: see https://docs.docker.com/compose/install/" >&2
    exit 1
fi

if ! { command -v nginx || test -x /usr/sbin/nginx; } >/dev/null; then
    echo "Installing nginx for the tests."
    install nginx-light nginx
fi
