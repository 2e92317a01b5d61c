#include "plot/telemetry/projection.h"

#include "support/geometry.h"

lope_vec project_direction(const Projection *projection, lope_vec direction) {
    lope_vec local = lope_frame_to_local(&projection->frame, direction);
    return (lope_vec){local.x, local.z, local.y};
}

lope_point project_point(const Projection *projection, lope_point point) {
    return project_direction(projection, vec_sub(point, projection->origin));
}

lope_vec unproject_direction(const Projection *projection, lope_vec direction) {
    return lope_frame_to_world(&projection->frame,
                               (lope_vec){direction.x, direction.z, direction.y});
}

lope_point unproject_point(const Projection *projection, lope_point point) {
    return vec_add(projection->origin, unproject_direction(projection, point));
}
