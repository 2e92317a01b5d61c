/* Quotas on the objects that scripts add to a world. Those are outside the interpreter's memory,
 * and could grow for ever by calls that each stay within budget, so the memory limit also caps
 * their number. */
#ifndef LOPE_SCRIPT_SANDBOX_QUOTA_H
#define LOPE_SCRIPT_SANDBOX_QUOTA_H

#include "script/bind/binding.h"

typedef struct Quota Quota;

/* Returns the quota on what the function `name` adds, or NULL. */
const Quota *lp_quota_for(const char *name);

/* Raises if the quota is full. Call it before the function, with the function's arguments on the
 * stack. */
void lp_check_quota(lua_State *L, const Quota *quota);

#endif
