#include "navmesh.h"

#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>
#include <recastnavigation/Recast.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

namespace {

constexpr float CELL_SIZE = 0.15f, CELL_HEIGHT = 0.1f; // m

// RecastDemo's defaults, in cells.
constexpr int LEAST_REGION = 8 * 8, MERGED_REGION = 20 * 20, CORNERS = 6;
constexpr int LONGEST_EDGE = 80;
constexpr float EDGE_ERROR = 1.3f, DETAIL_SPACING = 6, DETAIL_ERROR = 1;

const int HEIGHT = int(std::lround(AGENT_HEIGHT / CELL_HEIGHT));
const int CLIMB = int(std::lround(AGENT_CLIMB / CELL_HEIGHT));
const int RADIUS = int(std::lround(AGENT_RADIUS / CELL_SIZE));

enum Flags : unsigned short { GROUND = 1, LINK = 2 };

template <class T> using Owned = std::unique_ptr<T, void (*)(T *)>;

struct Build {
    rcContext context{false};
    Owned<rcHeightfield> solid{rcAllocHeightfield(), rcFreeHeightField};
    Owned<rcCompactHeightfield> open{rcAllocCompactHeightfield(), rcFreeCompactHeightfield};
    Owned<rcContourSet> contours{rcAllocContourSet(), rcFreeContourSet};
    Owned<rcPolyMesh> polygons{rcAllocPolyMesh(), rcFreePolyMesh};
    Owned<rcPolyMeshDetail> detail{rcAllocPolyMeshDetail(), rcFreePolyMeshDetail};
};

std::vector<float> floats_of(const lope_point *points, size_t count) {
    std::vector<float> floats;
    for (const lope_point *p = points; p < points + count; p++)
        floats.insert(floats.end(), {float(p->x), float(p->y), float(p->z)});
    return floats;
}

bool rasterize(Build &build, const lope_mesh_def &level) {
    const int vertex_count = int(level.vertex_count), count = int(level.triangle_count);
    std::vector<float> vertices = floats_of(level.vertices, level.vertex_count);
    std::vector<int> indices(level.indices, level.indices + 3 * level.triangle_count);
    std::vector<unsigned char> areas(level.triangle_count);
    float min[3], max[3];
    int width, depth;
    rcCalcBounds(vertices.data(), vertex_count, min, max);
    rcCalcGridSize(min, max, CELL_SIZE, &width, &depth);
    rcMarkWalkableTriangles(&build.context, AGENT_SLOPE, vertices.data(), vertex_count,
                            indices.data(), count, areas.data());
    return rcCreateHeightfield(&build.context, *build.solid, width, depth, min, max, CELL_SIZE,
                               CELL_HEIGHT) &&
           rcRasterizeTriangles(&build.context, vertices.data(), vertex_count, indices.data(),
                                areas.data(), count, *build.solid, CLIMB);
}

bool find_polygons(Build &build) {
    rcContext *context = &build.context;
    rcFilterLowHangingWalkableObstacles(context, CLIMB, *build.solid);
    rcFilterLedgeSpans(context, HEIGHT, CLIMB, *build.solid);
    rcFilterWalkableLowHeightSpans(context, HEIGHT, *build.solid);
    return rcBuildCompactHeightfield(context, HEIGHT, CLIMB, *build.solid, *build.open) &&
           rcErodeWalkableArea(context, RADIUS, *build.open) &&
           rcBuildDistanceField(context, *build.open) &&
           rcBuildRegions(context, *build.open, 0, LEAST_REGION, MERGED_REGION) &&
           rcBuildContours(context, *build.open, EDGE_ERROR, LONGEST_EDGE, *build.contours) &&
           rcBuildPolyMesh(context, *build.contours, CORNERS, *build.polygons) &&
           rcBuildPolyMeshDetail(context, *build.polygons, *build.open, DETAIL_SPACING * CELL_SIZE,
                                 DETAIL_ERROR * CELL_HEIGHT, *build.detail);
}

dtNavMeshCreateParams tile_of(const rcPolyMesh &polygons, const rcPolyMeshDetail &detail) {
    dtNavMeshCreateParams tile = {};
    tile.verts = polygons.verts;
    tile.vertCount = polygons.nverts;
    tile.polys = polygons.polys;
    tile.polyAreas = polygons.areas;
    tile.polyFlags = polygons.flags;
    tile.polyCount = polygons.npolys;
    tile.nvp = polygons.nvp;
    tile.detailMeshes = detail.meshes;
    tile.detailVerts = detail.verts;
    tile.detailVertsCount = detail.nverts;
    tile.detailTris = detail.tris;
    tile.detailTriCount = detail.ntris;
    tile.walkableHeight = float(AGENT_HEIGHT);
    tile.walkableRadius = float(AGENT_RADIUS);
    tile.walkableClimb = float(AGENT_CLIMB);
    rcVcopy(tile.bmin, polygons.bmin);
    rcVcopy(tile.bmax, polygons.bmax);
    tile.cs = CELL_SIZE;
    tile.ch = CELL_HEIGHT;
    tile.buildBvTree = true;
    return tile;
}

void add_link(dtNavMeshCreateParams &tile, const float *ends) {
    static const float radius = float(AGENT_RADIUS);
    static const unsigned short flags = LINK;
    static const unsigned char area = RC_WALKABLE_AREA, both_ways = DT_OFFMESH_CON_BIDIR;
    tile.offMeshConVerts = ends;
    tile.offMeshConRad = &radius;
    tile.offMeshConFlags = &flags;
    tile.offMeshConAreas = &area;
    tile.offMeshConDir = &both_ways;
    tile.offMeshConCount = 1;
}

} // namespace

dtNavMesh *navmesh_build(const lope_mesh_def *level, const lope_point *link) {
    Build build;
    if (!rasterize(build, *level) || !find_polygons(build)) return nullptr;
    std::fill_n(build.polygons->flags, build.polygons->npolys, GROUND);
    dtNavMeshCreateParams tile = tile_of(*build.polygons, *build.detail);
    std::vector<float> ends = floats_of(link, link ? 2 : 0);
    if (link) add_link(tile, ends.data());

    unsigned char *data;
    int size;
    Owned<dtNavMesh> mesh{dtAllocNavMesh(), dtFreeNavMesh};
    bool made = dtCreateNavMeshData(&tile, &data, &size) &&
                dtStatusSucceed(mesh->init(data, size, DT_TILE_FREE_DATA));
    return made ? mesh.release() : nullptr;
}

void navmesh_destroy(dtNavMesh *mesh) {
    dtFreeNavMesh(mesh);
}

const dtQueryFilter *navmesh_ground_only(void) {
    static dtQueryFilter filter;
    filter.setIncludeFlags(GROUND);
    return &filter;
}

dtNavMesh *navmesh_grid(void) {
    dtNavMeshParams grid = {{0, 0, 0}, float(SQUARE), float(SQUARE), 64, 4};
    dtNavMesh *mesh = dtAllocNavMesh();
    mesh->init(&grid);
    return mesh;
}

void navmesh_add_square(dtNavMesh *mesh, int x, int z, double height, const lope_point *link) {
    constexpr unsigned short SIDE = static_cast<unsigned short>(SQUARE), UP = 5, PORTAL = 0x8000;
    const unsigned short corners[] = {0, UP, 0, 0, UP, SIDE, SIDE, UP, SIDE, SIDE, UP, 0};
    const unsigned short polygon[] = {0, 1, 2, 3, PORTAL, PORTAL | 1, PORTAL | 2, PORTAL | 3};
    const unsigned short flags = GROUND;
    const unsigned char area = RC_WALKABLE_AREA;
    dtNavMeshCreateParams tile = {};
    tile.verts = corners, tile.vertCount = 4;
    tile.polys = polygon, tile.polyCount = 1, tile.nvp = 4;
    tile.polyFlags = &flags, tile.polyAreas = &area;
    tile.tileX = x, tile.tileY = z;
    tile.cs = tile.ch = 1;
    const float min[] = {float(x * SQUARE), float(height - UP), float(z * SQUARE)};
    for (int axis = 0; axis < 3; axis++)
        tile.bmin[axis] = min[axis], tile.bmax[axis] = min[axis] + float(SQUARE);
    tile.walkableHeight = float(AGENT_HEIGHT);
    tile.walkableClimb = float(AGENT_CLIMB);
    std::vector<float> ends = floats_of(link, link ? 2 : 0);
    if (link) add_link(tile, ends.data());
    unsigned char *data;
    int size;
    if (dtCreateNavMeshData(&tile, &data, &size))
        mesh->addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr);
}

void navmesh_remove_square(dtNavMesh *mesh, int x, int z) {
    mesh->removeTile(mesh->getTileRefAt(x, z, 0), nullptr, nullptr);
}

void navmesh_close(dtNavMesh *mesh, int x, int z, bool link) {
    mesh->setPolyFlags(mesh->getPolyRefBase(mesh->getTileAt(x, z, 0)) | dtPolyRef(link), 0);
}

// With DT_POLYREF64, a link takes 16 bytes.
void navmesh_feign_long_refs(dtNavMesh *mesh, int x, int z) {
    auto *tile = const_cast<dtMeshTile *>(mesh->getTileAt(x, z, 0));
    char *links = reinterpret_cast<char *>(tile->links);
    tile->detailMeshes =
        reinterpret_cast<dtPolyDetail *>(links + ptrdiff_t(16) * tile->header->maxLinkCount);
}

const dtQueryFilter *navmesh_virtual_filter(void) {
    static const struct Virtual {
        virtual ~Virtual() = default;
        dtQueryFilter members;
    } filter;
    return reinterpret_cast<const dtQueryFilter *>(&filter);
}
