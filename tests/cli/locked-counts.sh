#!/bin/sh
# A counts file that a program is rewriting is read only once that program has let go of it.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

need python3
echo 'int main(void) { return 0; }' >app.c
build_and_run app.c
cp app.gcda once
./program
mv app.gcda twice
cp once app.gcda

# hold_lock SECONDS: captures while the file is locked, and then gives it the counts of two runs.
hold_lock() {
	python3 - "$COVFOLD" "$1" <<'END'
import fcntl, subprocess, sys
with open("app.gcda", "r+b") as counts, open("twice", "rb") as twice:
    fcntl.lockf(counts, fcntl.LOCK_EX)
    reader = subprocess.Popen([sys.argv[1], "capture", "-o", "out.info", "."])
    try:
        reader.wait(float(sys.argv[2]))
    except subprocess.TimeoutExpired:
        counts.write(twice.read())
sys.exit(reader.wait())
END
}

expect_status 0 hold_lock 3
expect_records FNDA app.c 2,main

expect_status 3 hold_lock 60
expect_message 'app.gcda: a running program still holds the file locked'
