#!/bin/sh
# Runs PostgreSQL from $PGDATA, with the given options. The first start makes the database `forge`
# and its owner `forge`. Whenever $PASSWORD_FILE is missing, that role gets a new password, which
# is written there. Nobody can sign in as the superuser.
set -eu

# Debian keeps the server's programs off the PATH.
for programs in /usr/lib/postgresql/*/bin; do PATH=$programs:$PATH; done

run_sql() {
    postgres --single -D "$1" -c exit_on_error=on postgres >/dev/null
}

# Each is made aside and then moved, so that an interrupted start begins again.
if [ ! -d "$PGDATA" ]; then
    new=$PGDATA.new
    rm -rf "$new" "$PASSWORD_FILE"
    initdb --pgdata "$new" --username postgres --encoding UTF8 --locale C.UTF-8 --auth reject >/dev/null
    echo 'host all forge all scram-sha-256' >"$new/pg_hba.conf"
    printf '%s\n' 'CREATE ROLE forge LOGIN CREATEDB' 'CREATE DATABASE forge OWNER forge' | run_sql "$new"
    mv "$new" "$PGDATA"
fi

if [ ! -s "$PASSWORD_FILE" ]; then
    password=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')
    echo "ALTER ROLE forge PASSWORD '$password'" | run_sql "$PGDATA"
    # Readable by all, because the containers that mount it run as another user.
    (umask 022 && echo "$password" >"$PASSWORD_FILE.new")
    mv "$PASSWORD_FILE.new" "$PASSWORD_FILE"
fi

# Statements and rows are kept out of the log, since they hold learners' code.
exec postgres -c unix_socket_directories= -c log_min_error_statement=panic \
    -c log_error_verbosity=terse "$@"
