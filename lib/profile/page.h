/* Profiles as one HTML page that needs no other file. Its parts lie in page/. */
#ifndef COVFOLD_PROFILE_PAGE_H
#define COVFOLD_PROFILE_PAGE_H

#include "profile/profile.h"

void page_write(const profile_list *profiles, struct buffer *out);

#endif
