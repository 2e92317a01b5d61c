/* The picture of `lope reach`: a map for each survey, and one of their difference. */
#ifndef CLI_REACH_MAP_H
#define CLI_REACH_MAP_H

#include "survey.h"

#define MAX_SURVEYS 2

void draw_reach(FILE *file, const Survey *surveys, size_t count, const Course *course);

#endif
