/* Serializes a path to bytes, and back. */
#ifndef LOPE_PATH_SERIALIZE_H
#define LOPE_PATH_SERIALIZE_H

#include "base/record.h"
#include "path/path.h"

void lp_path_write(Writer *writer, const lope_path *path);
lope_path *lp_path_read(Source *source);

#endif
