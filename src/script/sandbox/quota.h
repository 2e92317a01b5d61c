/* What scripts add to a world is not in the interpreter's memory, and can grow for ever by calls
 * that are each within their budget. So the memory limit also caps how many there may be. */
#ifndef LOPE_SCRIPT_SANDBOX_QUOTA_H
#define LOPE_SCRIPT_SANDBOX_QUOTA_H

#include "script/bind/binding.h"

typedef struct Quota Quota;

/* The cap on what the function `name` adds, or NULL. */
const Quota *lp_quota_for(const char *name);

/* Before that function is called, with its arguments. Raises if there is no room for one more. */
void lp_check_quota(lua_State *L, const Quota *quota);

#endif
