#!/bin/sh
# The scripts of the pipelines in contrib/ci, run as their systems would run them: on main, and then
# on a request in a shallow clone.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

need git
need cmake
need bash
mkdir bin project
ln -s "$COVFOLD" bin/covfold
PATH=$here/bin:$PATH
HOME=$here
ci=$top_srcdir/contrib/ci
sed -n '/name: Install/,/name: Restore/s/^        //p' "$ci/github/action.yml" | sed 1d >install.sh
sed -n '/name: Test and/,/name: Keep/s/^        //p' "$ci/github/action.yml" | sed 1,2d >github.sh
sed -n '/^  script:/,/^  coverage:/s/^      //p' "$ci/gitlab-ci.yml" >gitlab.sh
COMMAND=$(sed -n '/command: |/,$s/^            //p' "$ci/github/workflow.yml")
COVFOLD_COMMAND=$(sed -n '/COVFOLD_COMMAND: /,/POLICY/s/^      //p' "$ci/gitlab-ci.yml")
export COMMAND COVFOLD_COMMAND BUILD=build COVFOLD_BUILD=build GITHUB_STEP_SUMMARY="$here/summary.md"
unset GITHUB_BASE_REF CI_MERGE_REQUEST_TARGET_BRANCH_SHA CI_MERGE_REQUEST_DIFF_BASE_SHA

commit() {
	git add -u
	git -c user.name=t -c user.email=t@example.invalid commit -qm "$1"
}

# A stand-in for covfold's source, whose build would take minutes.
mkdir source
cd source
git init -q
# shellcheck disable=SC2016
printf '#!/bin/sh\nmkdir "${0%%/*}/build" && touch "${0%%/*}/build/covfold"\n' >bootstrap
chmod +x bootstrap
git add .
commit source
cd ..
sed 's/command -v covfold/false/' install.sh >without.sh
SOURCE=$here/source RUNNER_TEMP=$here GITHUB_PATH=$here/path bash -e without.sh
[ -f "$(cat path)/covfold" ]

cd project
write_project
echo 'cmake_minimum_required(VERSION 3.20)
project(app C)
add_executable(app src/main.c src/util.c)
enable_testing()
add_test(run app)' >CMakeLists.txt
echo 'gate: {changed: {lines: 100}, baseline: {max-drop: 0}}' >.covfold.yaml
git init -q
# shellcheck disable=SC2016
main='main$(>owned)'
git checkout -qb "$main"
git add .
commit first
base=$(git rev-parse HEAD)
expect_status 0 bash -e ../github.sh
expect_message 'skip: the history has no earlier commit yet'
expect_status 0 sh -e ../gitlab.sh
expect_message 'covered: [0-9]+ of [0-9]+ lines \(100\.0%\)'
git checkout -qb request
printf 'int never(void)\n{\n\treturn 1;\n}\n' >>src/util.c
commit second

git clone -q --depth 1 "file://$PWD" ../clone
cp -R .covfold-history ../clone
cd ../clone
expect_status 1 env GITHUB_BASE_REF="$main" bash -e ../github.sh
expect_output '^::warning file=src/util.c,line=6,endLine=8,'
grep 'the gate failed' ../summary.md
grep 'against baseline.*FAIL' ../summary.md
grep -q 'class=trend' coverage-report/index.html
[ ! -e owned ]

expect_status 1 env CI_MERGE_REQUEST_DIFF_BASE_SHA="$base" sh -e ../gitlab.sh
[ "$(grep -o 'filename="[^"]*"' cobertura.xml)" = 'filename="src/util.c"' ]
grep 'failures="2"' gate.xml

need actionlint
mkdir -p .github/workflows .github/actions/covfold
cp "$ci/github/workflow.yml" .github/workflows
cp "$ci/github/action.yml" .github/actions/covfold
actionlint
