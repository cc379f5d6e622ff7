#!/bin/sh
# The commands of the pipelines in contrib/ci, run as their systems would run them.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

need git
need cmake
mkdir bin project
ln -s "$COVFOLD" bin/covfold
PATH=$here/bin:$PATH
HOME=$here
sed -n '/run: |/,/^      - /s/^          //p' "$top_srcdir/contrib/ci/github-actions.yml" >github.sh
sed -n '/^  script:/,/^  coverage:/{s/^    - >-//;s/^    - //p;s/^      \(.*[^l]\)$/\1 \\/p;s/^      //p;}' \
	"$top_srcdir/contrib/ci/gitlab-ci.yml" >gitlab.sh

cd project
write_project
echo 'cmake_minimum_required(VERSION 3.20)
project(app C)
add_executable(app src/main.c src/util.c)
enable_testing()
add_test(run app)' >CMakeLists.txt
echo 'gate: {changed: {lines: 100}}' >.covfold.yaml
git init -q
git add .
git -c user.name=t -c user.email=t@example.invalid commit -qm first
printf 'int never(void)\n{\n\treturn 1;\n}\n' >>src/util.c

expect_status 1 env BASE=HEAD GITHUB_STEP_SUMMARY="$here/summary.md" sh -e ../github.sh
expect_output '^::warning file=src/util.c,line=6,endLine=8,'
grep 'the gate failed' ../summary.md

expect_status 1 sh -e ../gitlab.sh
expect_output 'lines\.+: 71\.4%'
[ "$(grep -o 'filename="[^"]*"' cobertura.xml)" = 'filename="src/util.c"' ]
grep 'failures="1"' gate.xml
