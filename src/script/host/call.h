/* What the calls of lope/script.h share: the way from the host into Lua. */
#ifndef LOPE_SCRIPT_HOST_CALL_H
#define LOPE_SCRIPT_HOST_CALL_H

#include "script/bind/world.h"

/* The first member of each job's data. */
typedef struct HostCall {
    lope_error *error;
    lope_error_code code; /* the code to report if the job raises now */
    const char *file;     /* that the host has named, or NULL */
    World *world;         /* lp_script_run fills it */
} HostCall;

bool lp_check_script(const lope_script *script, lope_error *error);
bool lp_check_script_mover(const lope_script *script, lope_mover mover, lope_error *error);

/* Runs a job protected. False if it raised. */
bool lp_script_run(lope_script *script, JobFn *job, HostCall *call);

#endif
