AC_PREREQ([2.69])
AC_INIT([covfold], [0.2.0])
AC_CONFIG_SRCDIR([src/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_CANONICAL_HOST
AS_CASE([$host_os], [linux*], [],
	[AC_MSG_ERROR([covfold runs on Linux; it reads data from programs built for any system])])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB

m4_ifndef([PKG_CHECK_MODULES], [m4_fatal([install pkg-config, then run autoreconf -i again])])
PKG_CHECK_MODULES([PCRE2], [libpcre2-8 >= 10.30], [],
	[AC_MSG_ERROR([PCRE2 is needed (Debian: libpcre2-dev, Fedora: pcre2-devel)])])
PKG_CHECK_MODULES([ZLIB], [zlib >= 1.2.9], [],
	[AC_MSG_ERROR([zlib is needed (Debian: zlib1g-dev, Fedora: zlib-devel)])])
PKG_CHECK_MODULES([YAML], [yaml-0.1], [],
	[AC_MSG_ERROR([libyaml is needed (Debian: libyaml-dev, Fedora: libyaml-devel)])])
# Only its header is used: the hash is compiled in.
PKG_CHECK_MODULES([XXHASH], [libxxhash >= 0.8.0], [],
	[AC_MSG_ERROR([xxHash 0.8 is needed (Debian: libxxhash-dev, Fedora: xxhash-devel)])])
PKG_CHECK_MODULES([CHECK], [check >= 0.13], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

AC_ARG_WITH([demangler],
	[AS_HELP_STRING([--without-demangler], [build without one, and so without --demangle-cpp])],
	[], [with_demangler=check])
have_demangler=no

# libiberty's knows Rust too. libsupc++ is the part of libstdc++ that has the one for C++.
AS_IF([test "$with_demangler" != no],
	[AC_CHECK_HEADER([libiberty/demangle.h],
		[AC_SEARCH_LIBS([rust_demangle_callback], [iberty], [have_demangler=libiberty])])])
AS_IF([test "$with_demangler" != no && test "$have_demangler" = no],
	[AC_SEARCH_LIBS([__cxa_demangle], [supc++ stdc++ c++abi], [have_demangler=libstdc++])])
AS_CASE([$have_demangler/$with_demangler],
	[libiberty/*], [AC_DEFINE([HAVE_LIBIBERTY], [1], [Define if libiberty's demangler can be linked.])],
	[libstdc++/*], [AC_DEFINE([HAVE_CXA_DEMANGLE], [1], [Define if the C++ ABI's demangler can be linked.])],
	[no/yes], [AC_MSG_ERROR([--with-demangler needs libiberty (Debian: libiberty-dev) or libstdc++])])

PKG_CHECK_MODULES([LIBMD], [libmd], [have_libmd=yes], [have_libmd=no])
AS_IF([test "$have_libmd" = yes], [AC_DEFINE([HAVE_LIBMD], [1], [Define if libmd gives MD5.])])

PKG_CHECK_MODULES([LIBELF], [libelf], [have_libelf=$have_libmd], [have_libelf=no])
AS_IF([test "$have_libelf" = yes],
	[AC_DEFINE([HAVE_LIBELF], [1], [Define to read programs, for LLVM's source-based coverage.])])

PKG_CHECK_MODULES([JANSSON], [jansson >= 2.5], [have_jansson=yes], [have_jansson=no])
AS_IF([test "$have_jansson" = yes], [AC_DEFINE([HAVE_JANSSON], [1], [Define to read profiles.])])

# Its pkg-config file gives a wrong version. Conditional formats came with 1.0.1.
have_xlsxwriter=no
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <xlsxwriter.h>]], [[char new_enough[LXW_VERSION_ID - 101];]])],
	[AC_CHECK_LIB([xlsxwriter], [workbook_new_opt], [have_xlsxwriter=yes])])
AS_IF([test "$have_xlsxwriter" = yes],
	[AC_DEFINE([HAVE_XLSXWRITER], [1], [Define to write workbooks.])
	 # A shared library is loaded only when it is needed, by the name that a link records.
	 other_libs=$LIBS
	 LIBS="-lxlsxwriter $LIBS"
	 xlsxwriter_soname=
	 AC_LINK_IFELSE([AC_LANG_CALL([], [workbook_new_opt])],
		[xlsxwriter_soname=$(LC_ALL=C grep -aoE 'libxlsxwriter\.so(\.@<:@0-9@:>@+)*' conftest$EXEEXT | head -n 1)])
	 LIBS=$other_libs
	 AS_IF([test -n "$xlsxwriter_soname"],
		[AC_DEFINE_UNQUOTED([XLSXWRITER_SONAME], ["$xlsxwriter_soname"], [The library to load for workbooks.])
		 AC_SEARCH_LIBS([dlopen], [dl])
		 XLSXWRITER_LIBS=-lm],
		[XLSXWRITER_LIBS="-lxlsxwriter -lm"])])
AC_SUBST([XLSXWRITER_LIBS])

AC_CHECK_HEADERS([sys/sdt.h])
AC_CHECK_FUNCS([renameat2])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
WARNING_CFLAGS="-Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla"
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_MSG_NOTICE([--demangle-cpp: $have_demangler; --checksum (libmd): $have_libmd; unit tests (check): $have_check])
AC_MSG_NOTICE([covfold profile (Jansson): $have_jansson; workbooks (libxlsxwriter): $have_xlsxwriter; probes (sys/sdt.h): $ac_cv_header_sys_sdt_h])
AC_MSG_NOTICE([source-based coverage of LLVM (libelf and libmd): $have_libelf])
