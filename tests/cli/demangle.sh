#!/bin/sh
# --demangle-cpp gives gcov's names, and adds up those that become equal.
# shellcheck source=tests/lib.sh
. "${top_srcdir:?}/tests/lib.sh"

cat >app.cc <<'END'
struct Shape { int n;
	virtual ~Shape() { n = 0; } };
extern "C" int f() { return 0; }
namespace geo { template <typename T> T id(T x, char) { return x; } }
int main() { delete new Shape; return f() + geo::id(0, 'a'); }
END
build_and_run app.cc

covfold capture --demangle-cpp -o out.info . 2>stderr || true
if grep -q 'built without it' stderr; then
	skip "covfold was built without a demangler"
fi

# The deleting destructor runs once and calls the other; "f" must not turn into "float".
capture --demangle-cpp .
expect_records FNDA app.cc '2,Shape::~Shape() 1,f 1,int geo::id<int>(int, char) 1,main'
expect_records FNF app.cc 4
