#!/bin/sh
# With --source-level, fully tested C++ reaches 100% of branches, and less does not.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

cp "$top_srcdir/tests/data/programs/source-level.cc" app.cc
build_and_run app.cc

capture --branch-coverage --include app.cc .
grep -q '^BRDA:.*,[0-]$' out.info
capture --source-level --include app.cc .
expect_lines BRDA app.cc '9 24 25 37 46'
expect_output 'functions.*100.0% \(7 of 7 '
expect_output 'branches.*100.0% \(12 of 12 '
# Each instance of larger() takes one way.
grep -x 'FNDA:2,_Z6largerIiET_RKS0_S2_' out.info

for shard in 1 2 3; do
	covfold capture --source-level --include app.cc --shard $shard/3 -o $shard.info .
done
covfold merge 1.info 2.info 3.info | cmp - out.info

rm app.gcda
./program argument
capture --source-level --include app.cc .
expect_output 'branches.*\(11 of 12 '
grep -x 'BRDA:24,0,1,0' out.info

# Every real condition stays, however it is hidden, and so does every real function.
rm ./*.o ./*.gc??
printf '#define give_up_unless(x) if (!(x)) return 1\n' >macros.h
cat >hidden.cc <<'EOF'
#include <cassert>
#include <string>
#include "macros.h"
#define either(a, b) ((a) ? (a) : *v[b])
bool yes(const std::string &s) { return s.size() > 1; }
void quiet() noexcept {}
struct Two { int get() { return 1; } void set() {} };
int main(int n, char **v)
{
	assert(v);
	give_up_unless(n);
	int m = either(n, 0);
	bool all = yes("aa")
		and
		yes(*v);
	if (yes(*v) && yes("b")) quiet();
	try { yes(*v); } catch (...) { if (m) quiet(); throw; }
	try {
		yes(*v);
	} catch (...) {
		if (all)
			quiet();
		throw;
	}
	switch (n) {
	case 2: Two().set();
	}
	return Two().get() - 1;
}
EOF
build_and_run hidden.cc
capture --source-level --include hidden.cc .
for line in 10 11 12 '1[345]' 16 17 21 25; do
	grep "^BRDA:$line," out.info
done
[ "$(grep -c '^BRDA:16,' out.info)" -ge 4 ]
[ "$(grep -c '^FN:7,' out.info)" = 2 ]

# Lines that only clean-up has are dropped. Those of a handler stay, whatever macro begins it.
rm ./*.o ./*.gc??
cat >lines.cc <<'EOF'
#include <map>
#include <string>
#define ON_ERROR catch (...)
int main()
{
	const std::map<std::string, int> ports{
		{"http", 80},
		{"ssh", 22}
	};
	int n = 0;
	try {
		std::string name = std::to_string(ports.at("ssh"));
	} catch (const std::exception &) {
		n++;
	} ON_ERROR {
		n--;
	}
	return n;
}
EOF
build_and_run lines.cc
missed() {
	sed -n 's/^DA:\([0-9]*\),0$/\1/p' out.info | xargs
}
capture --include lines.cc .
missed | grep '^7 8 14 15 16'
capture --source-level --include lines.cc .
[ "$(missed)" = '14 15 16' ]

# The body of a coroutine is counted, with its one condition, and is no function of its own.
rm ./*.o ./*.gc??
cat >job.cc <<'EOF'
#include <coroutine>
struct Job { struct promise_type {
	Job get_return_object() { return {}; }
	std::suspend_never initial_suspend() { return {}; }
	std::suspend_never final_suspend() noexcept { return {}; }
	void return_void() {}
	void unhandled_exception() {}
}; };
Job step(int &&n)
{
	co_await std::suspend_never{};
	if (n > 5)
		n++;
	co_return;
}
int main() { step(1); }
EOF
compile -std=c++20 job.cc
link_and_run job.o
capture --source-level --include job.cc .
[ "$(missed)" = 13 ]
expect_records BRDA job.cc '12,0,0,0 12,0,1,1'
[ "$(grep -c '^FN:9,' out.info)" = 1 ]
