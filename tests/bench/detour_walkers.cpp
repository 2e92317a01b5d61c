// DetourCrowd's rows of the crowd table.
#include "support.h"
#include "walkers.h"

#include <recastnavigation/DetourCrowd.h>
#include <recastnavigation/DetourNavMeshBuilder.h>

namespace {

constexpr unsigned short HALF_FLOOR = 110; // m

struct Scene {
    dtNavMesh mesh;
    dtCrowd crowd;
};

// One square polygon at y = 0.
bool build_floor(dtNavMesh &mesh) {
    const unsigned short side = 2 * HALF_FLOOR, wall = 0xffff, flags = 1;
    const unsigned short vertices[] = {0, 0, 0, 0, 0, side, side, 0, side, side, 0, 0};
    const unsigned short polygon[] = {0, 1, 2, 3, wall, wall, wall, wall};
    const unsigned char area = 0;
    dtNavMeshCreateParams tile = {};
    tile.verts = vertices;
    tile.vertCount = tile.nvp = 4;
    tile.polys = polygon;
    tile.polyFlags = &flags;
    tile.polyAreas = &area;
    tile.polyCount = 1;
    tile.bmin[0] = tile.bmin[2] = -HALF_FLOOR;
    tile.bmax[0] = tile.bmax[2] = HALF_FLOOR;
    tile.bmax[1] = tile.cs = tile.ch = 1;
    tile.walkableHeight = HEIGHT;
    tile.walkableRadius = WALKER_RADIUS;
    tile.walkableClimb = STEP_HEIGHT;
    unsigned char *data;
    int size;
    return dtCreateNavMeshData(&tile, &data, &size) &&
           dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA));
}

// The sampling that RecastDemo calls medium quality.
void set_quality(dtCrowd &crowd) {
    dtObstacleAvoidanceParams medium = *crowd.getObstacleAvoidanceParams(0);
    medium.velBias = 0.5f;
    medium.adaptiveDivs = 5;
    medium.adaptiveRings = 2;
    medium.adaptiveDepth = 2;
    crowd.setObstacleAvoidanceParams(0, &medium);
}

void add(Scene &scene, const Walker &walker, float range) {
    dtCrowdAgentParams agent = {};
    agent.radius = WALKER_RADIUS;
    agent.height = HEIGHT;
    agent.maxAcceleration = WALKER_ACCELERATION;
    agent.maxSpeed = WALKER_SPEED;
    agent.collisionQueryRange = range;
    agent.pathOptimizationRange = 30 * WALKER_RADIUS;
    agent.updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE;

    const float from[3] = {float(walker.position.x), 0, float(walker.position.z)};
    const float to[3] = {float(walker.goal.x), 0, float(walker.goal.z)};
    dtPolyRef floor = scene.mesh.getPolyRefBase(scene.mesh.getTileAt(0, 0, 0));
    int index = scene.crowd.addAgent(from, &agent);
    if (index < 0 || scene.crowd.getAgent(index)->state != DT_CROWDAGENT_STATE_WALKING ||
        !scene.crowd.requestMoveTarget(index, floor, to))
        die("DetourCrowd refuses an agent");
}

// RANGE is how far an agent looks for neighbours, in metres.
template <int RANGE> void *create(const Walker *walkers, int count) {
    auto *scene = new Scene;
    if (!build_floor(scene->mesh) || !scene->crowd.init(count, WALKER_RADIUS, &scene->mesh))
        die("DetourCrowd cannot start");
    set_quality(scene->crowd);
    for (int i = 0; i < count; i++) add(*scene, walkers[i], RANGE);
    return scene;
}

void step(void *scene) {
    static_cast<Scene *>(scene)->crowd.update(TICK, nullptr);
}

void read_walker(void *scene, int index, Walker *walker) {
    const dtCrowdAgent *agent = static_cast<Scene *>(scene)->crowd.getAgent(index);
    walker->position = {agent->npos[0], agent->npos[1], agent->npos[2]};
    walker->velocity = {agent->vel[0], agent->vel[1], agent->vel[2]};
}

void destroy(void *scene) {
    delete static_cast<Scene *>(scene);
}

} // namespace

const Walkers detour_far_walkers = {
    "detour6", "DetourCrowd, 6 m", create<6>, step, read_walker, destroy,
};
const Walkers detour_near_walkers = {
    "detour2", "DetourCrowd, 2 m", create<2>, step, read_walker, destroy,
};
