#include "path/role.h"

#include "base/path.h"

static bool has_extension(struct span path, const char *extensions)
{
	for (struct span rest = span_of(extensions); rest.size > 0;)
		if (span_compare_ignoring_case(span_cut(&rest, ' '), path_extension(path)) == 0)
			return true;
	return false;
}

enum source_role source_role_of(struct span path)
{
	if (has_extension(path, "c cc cpp cxx c++ cp cppm ccm cxxm ixx cu"))
		return ROLE_UNIT;
	return has_extension(path, "h hh hpp hxx h++ inl ipp tpp txx tcc icc cuh") ? ROLE_HEADER
										   : ROLE_OTHER;
}

bool source_is_included(struct span path)
{
	return has_extension(path, "inc def tbl");
}
