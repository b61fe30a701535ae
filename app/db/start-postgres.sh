#!/bin/sh
# Runs PostgreSQL from $PGDATA, with the given options. The first start makes the database `forge`
# and its owner `forge`, whose password it writes to $PASSWORD_FILE. The superuser has no password,
# so nobody can sign in as it.
set -eu

# Debian keeps the server's programs off the PATH.
for programs in /usr/lib/postgresql/*/bin; do PATH=$programs:$PATH; done

if [ ! -d "$PGDATA" ]; then
    password=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')
    # Readable by all, because the containers that mount it run as another user.
    (umask 022 && echo "$password" >"$PASSWORD_FILE")
    # Made aside and then moved, so that an interrupted first start begins again.
    new=$PGDATA.new
    rm -rf "$new"
    initdb --pgdata "$new" --username postgres --encoding UTF8 --locale C --auth reject --no-sync >/dev/null
    echo 'host all forge all scram-sha-256' >"$new/pg_hba.conf"
    postgres --single -D "$new" -c exit_on_error=on -c fsync=off postgres >/dev/null <<SQL
CREATE ROLE forge LOGIN CREATEDB PASSWORD '$password'
CREATE DATABASE forge OWNER forge
SQL
    sync --file-system "$new" "$PASSWORD_FILE"
    mv "$new" "$PGDATA"
fi

# Statements are kept out of the log, since they hold learners' code.
exec postgres -c unix_socket_directories= -c log_min_error_statement=panic "$@"
