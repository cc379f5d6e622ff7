# One make sees the whole tree. Each directory adds to these in its Makemodule.am.
BUILT_SOURCES =
CLEANFILES =
bin_PROGRAMS =
check_PROGRAMS =
noinst_LIBRARIES =
dist_man_MANS =
dist_doc_DATA = NEWS README
EXTRA_DIST = bootstrap
TESTS =

AM_CPPFLAGS = -include config.h -I$(srcdir)/lib -I$(srcdir)/src -Ilib \
	-DLINKS_DIRECTORY='"$(pkglibexecdir)"' \
	$(JANSSON_CFLAGS) $(LIBELF_CFLAGS) $(LIBMD_CFLAGS) $(PCRE2_CFLAGS) $(XXHASH_CFLAGS) $(YAML_CFLAGS) $(ZLIB_CFLAGS)
AM_CFLAGS = -std=c11 $(WARNING_CFLAGS)
ARFLAGS = cr
LDADD = lib/libcovfold.a \
	$(JANSSON_LIBS) $(LIBELF_LIBS) $(LIBMD_LIBS) $(PCRE2_LIBS) $(XLSXWRITER_LIBS) $(YAML_LIBS) $(ZLIB_LIBS)

include lib/Makemodule.am
include src/Makemodule.am
include man/Makemodule.am
include docs/Makemodule.am
include contrib/Makemodule.am
include tests/Makemodule.am
