#!/bin/sh
# Lists everything that is missing at once, so that nobody finds out one download at a time.
set -u

python=${PYTHON:-python3}
java=${JAVA_HOME:+$JAVA_HOME/bin/}java
missing=

need() {
    missing="$missing
  - $1
      $2"
}

# at_least MAJOR TEXT: is the first number in TEXT that large?
at_least() {
    major=${2#"${2%%[0-9]*}"}
    major=${major%%[!0-9]*}
    [ "${major:-0}" -ge "$1" ]
}

if [ "$(uname -s)" != Linux ]; then
    echo "Spark Forge confines learners' code with features of Linux." >&2
    echo "On this system use 'docker compose up', or WSL2 on Windows." >&2
    exit 1
fi

if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    need "Python 3.11 or later" \
        "apt install python3 python3-venv, or name one that you have: make PYTHON=python3.12 run"
elif ! "$python" -c 'import ensurepip, venv' 2>/dev/null; then
    need "Python's venv module" "apt install python3-venv"
elif ! "$python" -c 'import ctypes; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
    need "libseccomp" "apt install libseccomp2, or dnf install libseccomp"
fi

# JAVA_TOOL_OPTIONS makes Java print a line of its own before the version.
java_version=$("$java" -version 2>&1)
case $java_version in
    *'version "'*) java_version=${java_version#*version \"} ;;
    *) java_version= ;;
esac
at_least 17 "$java_version" || need "Java 17 or later${JAVA_HOME:+ (JAVA_HOME is $JAVA_HOME)}" \
    "apt install default-jre-headless, or dnf install java-latest-openjdk-headless"

at_least 20 "$(node --version 2>/dev/null)" || need "Node.js 20 or later" \
    "https://nodejs.org/en/download, or dnf install nodejs"
command -v npm >/dev/null || need "npm" "it comes with Node.js, or apt install npm"

if [ -n "$missing" ]; then
    printf 'Spark Forge needs these first. Nothing has been downloaded.\n%s\n\n' "$missing" >&2
    exit 1
fi
