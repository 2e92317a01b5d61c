/* lope.frame, and the read-only views of a mover's frame and a camera's. */
#include "script/bind/arguments.h"
#include "script/bind/objects.h"

/* A view has a mover or a camera, which its user value keeps alive. */
typedef struct Frame {
    lope_frame own;
    const LuaMover *mover;
    const Handle *camera;
} Frame;

static lope_frame value_of(lua_State *L, const Frame *frame) {
    if (frame->mover) return lope_mover_frame(lp_core_of(L, frame->mover), frame->mover->handle);
    if (!frame->camera) return frame->own;
    return lope_camera_frame(lp_core_of_camera(L, frame->camera), frame->camera->camera);
}

static lope_frame *changeable(lua_State *L, Frame *frame) {
    if (frame->mover) {
        lp_raise(L, "a mover's frame is read-only; use mover:face to turn the mover, or "
                    "mover.frame:copy() for a frame of your own");
    }
    if (frame->camera) {
        lp_raise(L, "a camera's frame is read-only; use camera:orbit to turn the camera, or "
                    "camera.frame:copy() for a frame of your own");
    }
    return &frame->own;
}

static Frame *to_frame(lua_State *L, int index, const char *name) {
    Frame *frame = lp_test(L, index, TYPE_FRAME);
    if (!frame) lp_expected(L, index, name, "a frame from lope.frame");
    return frame;
}

lope_frame lp_to_frame(lua_State *L, int index, const char *name) {
    return value_of(L, to_frame(L, index, name));
}

lope_frame lp_option_frame(lua_State *L, int options) {
    int index = lp_option(L, options, "frame");
    return index ? lp_to_frame(L, index, "frame") : lope_frame_identity();
}

const lope_frame *lp_to_frame_or_nil(lua_State *L, int index, lope_frame *room) {
    if (lua_isnoneornil(L, index)) return NULL;
    *room = lp_to_frame(L, index, "frame");
    return room;
}

lope_frame *lp_to_free_frame(lua_State *L, int index, const char *name) {
    return changeable(L, to_frame(L, index, name));
}

const lope_frame *lp_test_free_frame(lua_State *L, int index) {
    const Frame *frame = lp_test(L, index, TYPE_FRAME);
    return frame && !frame->mover && !frame->camera ? &frame->own : NULL;
}

static lope_frame self(lua_State *L) {
    return value_of(L, lp_self(L, TYPE_FRAME));
}

int lp_push_frame(lua_State *L, lope_frame value) {
    ((Frame *)lp_new(L, TYPE_FRAME, sizeof(Frame), 0))->own = value;
    return 1;
}

void lp_push_frame_view(lua_State *L) {
    Frame *view = lp_new(L, TYPE_FRAME, sizeof *view, 1);
    view->mover = lp_test(L, 1, TYPE_MOVER);
    view->camera = lp_test(L, 1, TYPE_CAMERA);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
}

int lp_new_frame(lua_State *L) {
    static const char *const keys[] = {"up", "forward", NULL};
    lp_check_options(L, 1, keys);
    lope_frame frame = lope_frame_identity();
    lope_vec up = lp_option_vec(L, 1, "up", frame.up);
    int given = lp_option(L, 1, "forward");
    lope_vec forward = given ? lp_to_vec(L, given, "forward") : frame.forward;
    lope_error error;
    lp_finish(L, lope_frame_init(&frame, &up, given ? &forward : NULL, &error), &error);
    return lp_push_frame(L, frame);
}

static int get_up(lua_State *L) {
    return lp_push_vec(L, self(L).up);
}

static int get_forward(lua_State *L) {
    return lp_push_vec(L, self(L).forward);
}

static int get_right(lua_State *L) {
    return lp_push_vec(L, self(L).right);
}

static int quat(lua_State *L) {
    lope_frame frame = self(L);
    return lp_push_quat(L, lope_frame_quat(&frame));
}

static int copy(lua_State *L) {
    return lp_push_frame(L, self(L));
}

static int set_up(lua_State *L) {
    lope_frame *frame = changeable(L, lp_self(L, TYPE_FRAME));
    lope_error error;
    return lp_finish(L, lope_frame_set_up(frame, lp_to_vec(L, 2, "up"), &error), &error);
}

static int turn(lua_State *L) {
    lope_frame *frame = changeable(L, lp_self(L, TYPE_FRAME));
    lope_error error;
    return lp_finish(L, lope_frame_turn(frame, lp_to_number(L, 2, "degrees"), &error), &error);
}

static int yaw_to(lua_State *L) {
    lope_frame frame = self(L);
    return lp_push_finite(L, lope_frame_yaw_to(&frame, lp_to_vec(L, 2, "direction")));
}

static int to_local(lua_State *L) {
    lope_frame frame = self(L);
    return lp_push_vec(L, lope_frame_to_local(&frame, lp_to_vec(L, 2, "v")));
}

static int to_world(lua_State *L) {
    lope_frame frame = self(L);
    return lp_push_vec(L, lope_frame_to_world(&frame, lp_to_vec(L, 2, "v")));
}

static int flatten(lua_State *L) {
    lope_frame frame = self(L);
    return lp_push_vec(L, lope_frame_flatten(&frame, lp_to_vec(L, 2, "v")));
}

static int along_up(lua_State *L) {
    lope_frame frame = self(L);
    return lp_push_finite(L, lope_frame_along_up(&frame, lp_to_vec(L, 2, "v")));
}

static int to_string(lua_State *L) {
    const Frame *frame = lp_self(L, TYPE_FRAME);
    bool gone = (frame->mover && !lp_mover_is_valid(frame->mover)) ||
                (frame->camera && !lp_camera_is_valid(frame->camera));
    if (gone) return lp_push_text(L, "frame(removed)");
    get_up(L);
    get_forward(L);
    const char *up = luaL_tolstring(L, -2, NULL), *forward = luaL_tolstring(L, -2, NULL);
    lua_pushfstring(L, "frame(up = %s, forward = %s)", up, forward);
    return 1;
}

static const ClassMember members[] = {
    {"up", .get = get_up},
    {"forward", .get = get_forward},
    {"right", .get = get_right},
    {"quat", .call = quat},
    {"copy", .call = copy},
    {"set_up", .call = set_up},
    {"turn", .call = turn},
    {"yaw_to", .call = yaw_to},
    {"to_local", .call = to_local},
    {"to_world", .call = to_world},
    {"flatten", .call = flatten},
    {"along_up", .call = along_up},
    {0},
};

static const luaL_Reg metamethods[] = {{"__tostring", to_string}, {NULL, NULL}};

const Class lp_frame_class = {"frame", members, metamethods,
                              "use frame:set_up(up) and frame:turn(degrees)"};
