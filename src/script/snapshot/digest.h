/* Digests of text, values and code, by which a restore tells what has been edited. Saved games hold
 * them, so they can never change. */
#ifndef LOPE_SCRIPT_SNAPSHOT_DIGEST_H
#define LOPE_SCRIPT_SNAPSHOT_DIGEST_H

#include "script/bind/binding.h"

/* The natives that the runtime calls. */
extern const luaL_Reg lp_digest_natives[];

#endif
