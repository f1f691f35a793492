/* The C interface of libnav. Link the shared library nav_c. docs/bindings.md is the guide.
 *
 * Results. Each call returns NAV_OK or an error, for which nav_last_error has the words. No exception leaves a call,
 * and one that fails changes nothing unless it says so. "No path" is no error, but a status.
 *
 * Handles. The caller owns each handle that a call makes, and ends it with nav_release. A handle keeps alive what it
 * was made from, so they may be released in any order. A zero, released or mistyped handle is an error.
 *
 * Threads. Any threads may use a world or bytes at once, and read a filter that none is changing. Each other handle is
 * for one thread at a time. A call sees the world as it was when the call began.
 *
 * Options. Set a struct's `size` to its sizeof, and let its nav_default_... fill in the rest. A later release may add
 * members at the end, and gives them their defaults for a caller that does not know them. An argument named `options`
 * or `matching` may be NULL, for the defaults. Structs without a `size` never change.
 *
 * Lists. A call that gives a list takes the caller's array, its capacity, and where to put the list's whole length. It
 * fills what fits, and returns NAV_BUFFER_TOO_SMALL if that is not all. The array may be NULL with a capacity of 0.
 *
 * Text. All text is UTF-8. A NULL text is an empty one. No argument is kept after the call, unless it says so.
 *
 * Lengths are in the level's own units, and times in seconds. A flier's point is its centre, and a walker's its feet.
 * The C++ headers describe the behaviour in full.
 */
#ifndef NAV_NAV_H
#define NAV_NAV_H

/* NOLINTBEGIN(readability-identifier-naming, modernize-*, performance-enum-size): this is C. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(NAV_C_BUILDING) && defined(_WIN32)
#define NAV_API __declspec(dllexport)
#elif defined(NAV_C_BUILDING)
#define NAV_API __attribute__((visibility("default")))
#else
#define NAV_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Basics ---- */

/* A later release may add values at the end of any enumeration. */
typedef int32_t LibnavResult;
enum {
    NAV_OK,
    NAV_INVALID_ARGUMENT,
    NAV_UNKNOWN_NAME,
    NAV_FILE_MISSING,
    NAV_IO,
    NAV_INVALID_INPUT,
    NAV_DAMAGED,
    NAV_NEWER_FORMAT,
    NAV_CHANGED,
    NAV_INCOMPATIBLE,
    NAV_NEEDS_COLLISION,
    NAV_LIMIT_EXCEEDED,
    NAV_OUT_OF_MEMORY,
    NAV_CANCELLED,
    NAV_INVALID_HANDLE = 100,
    NAV_BUFFER_TOO_SMALL,
    NAV_OTHER_ERROR
};

typedef int32_t LibnavPathStatus;
enum {
    NAV_FOUND,
    NAV_PARTIAL,
    NAV_UNREACHABLE,
    NAV_START_BLOCKED,
    NAV_GOAL_BLOCKED,
    NAV_OUTSIDE,
    NAV_NOT_LOADED,
    NAV_OVER_BUDGET,
    NAV_SEARCH_CANCELLED,
    NAV_UNFLYABLE
};

/* clang-format off */
typedef struct LibnavWorld { uint64_t id; } LibnavWorld;
typedef struct LibnavBytes { uint64_t id; } LibnavBytes;
typedef struct LibnavFilter { uint64_t id; } LibnavFilter;
typedef struct LibnavQuery { uint64_t id; } LibnavQuery;
typedef struct LibnavPath { uint64_t id; } LibnavPath;
typedef struct LibnavObstacleMesh { uint64_t id; } LibnavObstacleMesh;
typedef struct LibnavCrowd { uint64_t id; } LibnavCrowd;
typedef struct LibnavNeeds { uint64_t id; } LibnavNeeds;

typedef struct LibnavVec3 { double x, y, z; } LibnavVec3;
typedef struct LibnavBox { LibnavVec3 min, max; } LibnavBox;
typedef struct LibnavTriangle { LibnavVec3 a, b, c; } LibnavTriangle;
/* clang-format on */

/* The release, such as "0.1.0". The text lasts as long as the library is loaded. */
NAV_API const char* nav_version(void);
/* Why this thread's last failed call failed. The text lasts until another call of this thread fails. */
NAV_API const char* nav_last_error(void);
/* Ends a handle of any type, given its `id`. A call that is using it on another thread finishes unharmed. */
NAV_API LibnavResult nav_release(uint64_t id);
/* The data lasts until the handle is released. */
NAV_API LibnavResult nav_bytes_view(LibnavBytes bytes, const void** data, size_t* size);

/* ---- Opening, streaming and saving ---- */

typedef struct LibnavOpenOptions {
    size_t size;
    /* The agent profiles to hold. There may be none when the world has only one. */
    const char* const* agents;
    size_t agent_count;
    /* What to load at once: a load set, or else all sublevels if `load_all` is set, as it is by default. */
    const char* load_set;
    bool load_all;
    /* Whether to use the collision files, and the most bytes of their triangles to keep; 0 means no limit. */
    bool collision;
    uint64_t collision_cache;
} LibnavOpenOptions;

/* The files of a bake in the game's own storage. Any threads may call these at once, and they must not call libnav. */
typedef struct LibnavFileSource {
    size_t size;
    void* user;
    /* Gives a file, such as "world.navindex", and its size. It returns NAV_FILE_MISSING for one that is absent. */
    LibnavResult (*open)(void* user, const char* name, void** file, uint64_t* file_size);
    /* Fills all of `into`. The range is always within the file. */
    LibnavResult (*read)(void* user, void* file, uint64_t offset, void* into, size_t count);
    void (*close)(void* user, void* file);
    /* If it is not NULL, this is called last of all: when nothing uses the world any more, or it failed to open. */
    void (*release)(void* user);
} LibnavFileSource;

NAV_API LibnavResult nav_default_open_options(LibnavOpenOptions* options);
NAV_API LibnavResult nav_world_open(const char* folder, const LibnavOpenOptions* options, LibnavWorld* world);
/* The world keeps a copy of `source`. */
NAV_API LibnavResult nav_world_open_source(const LibnavFileSource* source, const LibnavOpenOptions* options,
                                           LibnavWorld* world);
/* Each of these is one change, and may run on a loading thread while others query. */
NAV_API LibnavResult nav_world_load(LibnavWorld world, const char* const* sublevels, size_t count);
NAV_API LibnavResult nav_world_unload(LibnavWorld world, const char* const* sublevels, size_t count);
/* Counts the changes to free space, modifiers and links. */
NAV_API LibnavResult nav_world_revision(LibnavWorld world, uint64_t* revision);
NAV_API LibnavResult nav_world_save(LibnavWorld world, LibnavBytes* saved);
/* `misfits`, which may be NULL, gets the number of parts of the save that a later bake has no place for. */
NAV_API LibnavResult nav_world_restore(LibnavWorld world, const void* saved, size_t size, size_t* misfits);

/* ---- Baking, for editors ---- */

typedef struct LibnavProfile {
    size_t size;
    const char* name;
    /* This has no default, and nor has a walker's step. */
    double radius;
    double clearance;
    /* 0 means the default. */
    double voxel_size;
    /* An agent with a height walks, and only such an agent has the rest. The slope is in degrees. */
    double height;
    double step;
    double slope;
    double drop;
    double jump;
    bool flies;
    bool swims;
    bool z_up;
} LibnavProfile;

typedef struct LibnavBakeOptions {
    size_t size;
    const char* sublevel;
    /* There must be at least one. */
    const LibnavBox* volumes;
    size_t volume_count;
    /* If there are seeds, free space that none of them reaches is dropped. */
    const LibnavVec3* seeds;
    size_t seed_count;
    uint32_t threads;
} LibnavBakeOptions;

NAV_API LibnavResult nav_default_profile(LibnavProfile* profile);
NAV_API LibnavResult nav_default_bake_options(LibnavBakeOptions* options);
/* Bakes one sublevel against the triangles, which must include any neighbour's near its volumes. Any thread may. */
NAV_API LibnavResult nav_bake(const LibnavProfile* profile, const LibnavBakeOptions* options,
                              const LibnavTriangle* triangles, size_t count, LibnavBytes* chunk,
                              LibnavBytes* collision);
/* Makes a world with no sublevels, for chunks from nav_bake. */
NAV_API LibnavResult nav_world_create(const LibnavProfile* profile, LibnavWorld* world);
/* Replaces any loaded sublevel of the same name. The collision bytes may be NULL. */
NAV_API LibnavResult nav_world_load_chunk(LibnavWorld world, const void* chunk, size_t chunk_size,
                                          const void* collision, size_t collision_size);

/* ---- Filters: the options of a search ---- */

/* Makes the default options, for which the world is ignored, or those of a named filter of the world's manifest.
 * Wherever a call takes a filter, a zero handle means the defaults. */
NAV_API LibnavResult nav_filter_create(LibnavWorld world, const char* name, LibnavFilter* filter);
/* The keys are those of a manifest's filter, such as "partial", "smooth", "hierarchy" and "abilities". */
NAV_API LibnavResult nav_filter_set_flag(LibnavFilter filter, const char* key, bool value);
NAV_API LibnavResult nav_filter_set_number(LibnavFilter filter, const char* key, double value);
NAV_API LibnavResult nav_filter_set_name(LibnavFilter filter, const char* key, const char* value);
NAV_API LibnavResult nav_filter_set_names(LibnavFilter filter, const char* key, const char* const* values,
                                          size_t count);
NAV_API LibnavResult nav_filter_set_altitude(LibnavFilter filter, double min, double max);
NAV_API LibnavResult nav_filter_set_medium_cost(LibnavFilter filter, const char* medium, double cost);

/* ---- Paths and trajectories ---- */

typedef struct LibnavPathInfo {
    LibnavPathStatus status;
    size_t point_count;
    size_t transition_count;
    double length;
    double cost;
    /* Only a trajectory has this. */
    double duration;
} LibnavPathInfo;

/* A step that the game performs: a link, a walker's drop or jump, or a change of medium. */
typedef struct LibnavTransition {
    /* In a path, it leads from the point with this number to the next. */
    size_t point;
    /* In a trajectory, this is when it takes place. */
    double time;
    const char* action;
    const char* link;
    const char* from_medium;
    const char* to_medium;
    LibnavVec3 from;
    LibnavVec3 to;
    /* For a drop or a jump, a line along which the body is clear. */
    const LibnavVec3* arc;
    size_t arc_count;
} LibnavTransition;

/* A body hovers, unless it has a least speed. The climb is in degrees. */
typedef struct LibnavFlightOptions {
    size_t size;
    double speed;
    double acceleration;
    double min_speed;
    double turn_radius;
    double climb;
    /* The velocity at the start. */
    LibnavVec3 velocity;
    uint64_t flight_budget;
} LibnavFlightOptions;

/* Makes the scratch memory for one thread's queries, for one agent profile. Empty means the world's first. */
NAV_API LibnavResult nav_query_create(LibnavWorld world, const char* agent, LibnavQuery* query);
/* Makes a place for a path or a trajectory. Each search into it replaces what it held. */
NAV_API LibnavResult nav_path_create(LibnavPath* path);
NAV_API LibnavResult nav_find_path(LibnavQuery query, const LibnavVec3* from, const LibnavVec3* to, LibnavFilter filter,
                                   LibnavPath path, LibnavPathInfo* info);
NAV_API LibnavResult nav_default_flight_options(LibnavFlightOptions* options);
/* The points and transitions are then those of the path that guided the flight. */
NAV_API LibnavResult nav_find_trajectory(LibnavQuery query, const LibnavVec3* from, const LibnavVec3* to,
                                         const LibnavFlightOptions* options, LibnavFilter filter, LibnavPath path,
                                         LibnavPathInfo* info);
NAV_API LibnavResult nav_path_points(LibnavPath path, LibnavVec3* points, size_t capacity, size_t* count);
/* What they point to lasts until the path is replaced or released. */
NAV_API LibnavResult nav_path_transitions(LibnavPath path, LibnavTransition* transitions, size_t capacity,
                                          size_t* count);
/* Gives the point at a distance along the path, clamped to its ends. */
NAV_API LibnavResult nav_path_position(LibnavPath path, double along, LibnavVec3* position);
/* Gives a trajectory's motion at a time, clamped to its ends. */
NAV_API LibnavResult nav_path_motion(LibnavPath path, double time, LibnavVec3* position, LibnavVec3* velocity);
/* Whether the world has changed so that the path from a point on, or the trajectory from a time on, is no good. */
NAV_API LibnavResult nav_path_stale(LibnavPath path, LibnavQuery query, size_t first_point, bool* stale);
NAV_API LibnavResult nav_trajectory_stale(LibnavPath path, LibnavQuery query, double time, bool* stale);

/* ---- Questions about space ---- */

typedef int32_t LibnavSight;
enum { NAV_SIGHT_OCTREE, NAV_SIGHT_RAY, NAV_SIGHT_SPHERE };

typedef int32_t LibnavRayStop;
enum { NAV_STOP_NONE, NAV_STOP_GEOMETRY, NAV_STOP_OUTSIDE, NAV_STOP_NOT_LOADED };

typedef struct LibnavRayHit {
    LibnavRayStop stop;
    LibnavVec3 point;
    double distance;
} LibnavRayHit;

typedef struct LibnavRandomOptions {
    size_t size;
    uint64_t seed;
    /* The point to draw around, or NULL for anywhere. The next two need it. */
    const LibnavVec3* from;
    double radius;
    bool reachable;
} LibnavRandomOptions;

/* A place is hidden from all of the first points, and in sight of all of the second. */
typedef struct LibnavPickOptions {
    size_t size;
    /* The longest path to a place. It has no default, and there must be at least one point. */
    double within;
    const LibnavVec3* hidden_from;
    size_t hidden_from_count;
    const LibnavVec3* visible_from;
    size_t visible_from_count;
    /* The least distance between two places. A negative one means the default. */
    double spacing;
} LibnavPickOptions;

/* A place or an entity that a search found, and the length of the path to it. */
typedef struct LibnavPlace {
    LibnavVec3 at;
    double length;
    /* Only an entity has these. */
    double cost;
    uint64_t entity;
} LibnavPlace;

NAV_API LibnavResult nav_raycast(LibnavQuery query, const LibnavVec3* from, const LibnavVec3* to, LibnavSight sight,
                                 LibnavRayHit* hit);
/* Finds the nearest free point, on this side of any surface. */
NAV_API LibnavResult nav_project(LibnavQuery query, const LibnavVec3* point, double within, LibnavVec3* projected,
                                 LibnavPathStatus* status);
/* Gives the status that a path to each target would have, without a search. */
NAV_API LibnavResult nav_reachable(LibnavQuery query, const LibnavVec3* from, const LibnavVec3* targets, size_t count,
                                   LibnavFilter filter, LibnavPathStatus* statuses);
NAV_API LibnavResult nav_default_random_options(LibnavRandomOptions* options);
/* Fills all of `points` if the status is NAV_FOUND, and otherwise none. */
NAV_API LibnavResult nav_random_points(LibnavQuery query, const LibnavRandomOptions* options, LibnavFilter filter,
                                       LibnavVec3* points, uint32_t count, LibnavPathStatus* status);
NAV_API LibnavResult nav_default_pick_options(LibnavPickOptions* options);
/* Finds cover or firing positions: as many as there is room for, which must be at least one. The nearest is first. */
NAV_API LibnavResult nav_pick(LibnavQuery query, const LibnavVec3* from, const LibnavPickOptions* options,
                              LibnavFilter filter, LibnavPlace* places, size_t capacity, size_t* count,
                              LibnavPathStatus* status);

/* ---- Edits ---- */

typedef int32_t LibnavShape;
enum { NAV_BOX, NAV_SPHERE, NAV_VOXEL, NAV_CAPSULE, NAV_MESH };

typedef struct LibnavObstacle {
    size_t size;
    LibnavShape shape;
    /* The centre of a box or a sphere, the start of a capsule, the origin of a mesh, or a point in a voxel. */
    LibnavVec3 at;
    /* Half of a box's sides. */
    LibnavVec3 half_size;
    /* The quaternion x, y, z, w that turns a box or a mesh. */
    double rotation[4];
    /* These are for a sphere or a capsule. */
    double radius;
    LibnavVec3 end;
    /* These are for a mesh. */
    LibnavObstacleMesh mesh;
    LibnavVec3 scale;
} LibnavObstacle;

typedef struct LibnavModifier {
    size_t size;
    LibnavBox volume;
    double cost;
    const char* area;
    const char* medium;
    bool whole_body;
} LibnavModifier;

typedef struct LibnavLink {
    size_t size;
    const char* name;
    LibnavVec3 from;
    LibnavVec3 to;
    const char* action;
    const char* ability;
    /* A negative cost means the distance between the ends. */
    double cost;
    bool one_way;
    bool enabled;
} LibnavLink;

/* Each edit below is a change of its own. Those that `changes` makes on this thread are one change instead, which is
 * much faster. If one of them fails, none takes effect, and it is this call that returns the error. So it is too
 * if `changes` returns anything but NAV_OK. Inside `changes`, the world may not be changed in any other way, and
 * queries do not see the edits yet. An edit may return NAV_OK there, and fail with the group. */
NAV_API LibnavResult nav_world_edit(LibnavWorld world, LibnavResult (*changes)(void* user), void* user);

NAV_API LibnavResult nav_default_obstacle(LibnavObstacle* obstacle);
/* Any threads may use a mesh at once. An obstacle keeps it alive. */
NAV_API LibnavResult nav_mesh_create(const LibnavTriangle* triangles, size_t count, LibnavObstacleMesh* mesh);
NAV_API LibnavResult nav_obstacle_add(LibnavWorld world, const LibnavObstacle* obstacle, uint64_t* id);
NAV_API LibnavResult nav_obstacle_move(LibnavWorld world, uint64_t id, const LibnavObstacle* obstacle);
NAV_API LibnavResult nav_obstacle_remove(LibnavWorld world, uint64_t id);
NAV_API LibnavResult nav_piece_set(LibnavWorld world, const char* name, bool present);
NAV_API LibnavResult nav_default_modifier(LibnavModifier* modifier);
NAV_API LibnavResult nav_modifier_add(LibnavWorld world, const LibnavModifier* modifier, uint64_t* id);
NAV_API LibnavResult nav_modifier_move(LibnavWorld world, uint64_t id, const LibnavBox* volume);
NAV_API LibnavResult nav_modifier_remove(LibnavWorld world, uint64_t id);
NAV_API LibnavResult nav_default_link(LibnavLink* link);
NAV_API LibnavResult nav_link_add(LibnavWorld world, const LibnavLink* link);
NAV_API LibnavResult nav_link_move(LibnavWorld world, const char* name, const LibnavVec3* from, const LibnavVec3* to);
NAV_API LibnavResult nav_link_set(LibnavWorld world, const char* name, bool enabled);
NAV_API LibnavResult nav_link_remove(LibnavWorld world, const char* name);

/* ---- Entities ---- */

typedef int32_t LibnavValueKind;
enum { NAV_FLAG, NAV_NUMBER, NAV_TEXT, NAV_JSON };

/* A flag is a number that is 0 or not. JSON is a list or an object, as compact text with sorted keys. */
typedef struct LibnavProperty {
    const char* name;
    LibnavValueKind kind;
    double number;
    const char* text;
} LibnavProperty;

typedef struct LibnavEntity {
    size_t size;
    LibnavVec3 at;
    const LibnavProperty* properties;
    size_t property_count;
    /* If it is not NULL, the entity is solid. The shape is relative to `at`. */
    const LibnavObstacle* obstacle;
    /* The entity is removed when this sublevel is unloaded. */
    const char* sublevel;
} LibnavEntity;

typedef struct LibnavEntityFilter {
    size_t size;
    /* An entity must have each of these. */
    const LibnavProperty* where;
    size_t where_count;
    /* Leave out reserved entities, except those that `holder` has. */
    bool skip_reserved;
    uint64_t holder;
} LibnavEntityFilter;

typedef struct LibnavEntityState {
    uint64_t id;
    LibnavVec3 at;
    /* This is 0 unless the entity is reserved. */
    uint64_t holder;
} LibnavEntityState;

/* Those that take a world are edits. */
NAV_API LibnavResult nav_entity_add(LibnavWorld world, const LibnavEntity* entity, uint64_t* id);
NAV_API LibnavResult nav_entity_move(LibnavWorld world, uint64_t id, const LibnavVec3* to);
NAV_API LibnavResult nav_entity_set_properties(LibnavWorld world, uint64_t id, const LibnavProperty* properties,
                                               size_t count);
NAV_API LibnavResult nav_entity_remove(LibnavWorld world, uint64_t id);
/* A holder is any number but 0. `done` is false if another holder has the entity, or it is gone. */
NAV_API LibnavResult nav_entity_reserve(LibnavWorld world, uint64_t id, uint64_t holder, bool* done);
NAV_API LibnavResult nav_entity_unreserve(LibnavWorld world, uint64_t id, uint64_t holder, bool* done);
NAV_API LibnavResult nav_default_entity(LibnavEntity* entity);
NAV_API LibnavResult nav_default_entity_filter(LibnavEntityFilter* filter);
NAV_API LibnavResult nav_entity_state(LibnavQuery query, uint64_t id, LibnavEntityState* state);
/* Their texts last until the next call with this query. */
NAV_API LibnavResult nav_entity_properties(LibnavQuery query, uint64_t id, LibnavProperty* properties, size_t capacity,
                                           size_t* count);
NAV_API LibnavResult nav_list_entities(LibnavQuery query, const LibnavEntityFilter* matching,
                                       LibnavEntityState* entities, size_t capacity, size_t* count);
/* Finds the matches that are cheapest to reach: as many as there is room for, which must be at least one. Each place is
 * where to go. */
NAV_API LibnavResult nav_nearest(LibnavQuery query, const LibnavVec3* from, const LibnavEntityFilter* matching,
                                 LibnavFilter filter, LibnavPlace* places, size_t capacity, size_t* count,
                                 LibnavPathStatus* status);

/* ---- Crowds ---- */

typedef struct LibnavCrowdOptions {
    size_t size;
    /* Hovering and walking agents never overlap. */
    bool solid;
    /* What one tick may spend on planning, in units of a microsecond or two; 0 means no limit. */
    uint64_t work_per_tick;
    /* The most agents that hold a guide at once; 0 means no limit. */
    size_t leases;
    /* An agent that makes no progress for `patience` plans again. After `tries` such plans it is stuck. */
    double patience;
    uint32_t tries;
    /* The preferred distance between agents. A negative one means three radii. */
    double spacing;
    /* These weights range from 0 to 10. */
    double separation;
    double avoidance;
    double alignment;
    double cohesion;
} LibnavCrowdOptions;

typedef struct LibnavAgent {
    size_t size;
    LibnavVec3 position;
    /* Empty means the world's first. */
    const char* profile;
    double speed;
    /* With none, the agent changes its velocity at once. */
    double acceleration;
    /* An agent with a least speed is winged. */
    double min_speed;
    double turn_radius;
    double climb;
    /* The direction in which it faces at first. Zero means any. */
    LibnavVec3 heading;
    int32_t priority;
    bool avoids;
    /* The game alone moves this body, with nav_crowd_place, and the others give way to it. */
    bool external;
} LibnavAgent;

typedef struct LibnavJourney {
    size_t size;
    /* The goal or, with an entity, an offset from that. The agent tracks an entity as it moves. */
    LibnavVec3 to;
    uint64_t entity;
    /* A negative one means the agent's radius. */
    double arrival_distance;
    /* Share one flow field among all who have this goal, in place of a path each. */
    bool flow_field;
    /* After it has arrived at an entity, set off again whenever that has moved away. */
    bool keeps_following;
    LibnavFilter filter;
} LibnavJourney;

typedef int32_t LibnavJourneyState;
enum { NAV_IDLE, NAV_WAITING, NAV_MOVING, NAV_ACTING, NAV_ARRIVED, NAV_STUCK, NAV_NO_PATH };

typedef struct LibnavAgentState {
    LibnavVec3 position;
    LibnavVec3 velocity;
    LibnavVec3 facing;
    LibnavJourneyState state;
    /* The status of its last search. */
    LibnavPathStatus status;
} LibnavAgentState;

typedef int32_t LibnavEventKind;
enum {
    NAV_EVENT_STARTED_MOVING,
    NAV_EVENT_STOPPED_MOVING,
    NAV_EVENT_GOAL_SEEN,
    NAV_EVENT_GOAL_LOST,
    NAV_EVENT_GUIDANCE_GAINED,
    NAV_EVENT_GUIDANCE_LOST,
    NAV_EVENT_REPLANNED,
    NAV_EVENT_ACTION_PENDING,
    NAV_EVENT_ACTION_COMPLETED,
    NAV_EVENT_ACTION_CANCELLED,
    NAV_EVENT_ARRIVED,
    NAV_EVENT_STUCK,
    NAV_EVENT_NO_PATH,
    NAV_EVENT_CANCELLED
};

typedef struct LibnavAgentEvent {
    uint64_t agent;
    LibnavEventKind kind;
} LibnavAgentEvent;

NAV_API LibnavResult nav_default_crowd_options(LibnavCrowdOptions* options);
NAV_API LibnavResult nav_default_agent(LibnavAgent* agent);
NAV_API LibnavResult nav_default_journey(LibnavJourney* journey);
NAV_API LibnavResult nav_crowd_create(LibnavWorld world, const LibnavCrowdOptions* options, LibnavCrowd* crowd);
NAV_API LibnavResult nav_crowd_add(LibnavCrowd crowd, const LibnavAgent* agent, uint64_t* id);
NAV_API LibnavResult nav_crowd_remove(LibnavCrowd crowd, uint64_t agent);
NAV_API LibnavResult nav_crowd_set_speed(LibnavCrowd crowd, uint64_t agent, double speed);
/* Puts an agent in a group, at an offset that turns with the group if `turns` is set. Group 0 is none. */
NAV_API LibnavResult nav_crowd_join(LibnavCrowd crowd, uint64_t agent, uint64_t group, const LibnavVec3* offset,
                                    bool turns);
/* Go, stop, place and states take many agents. An unknown one fails the call before any is changed. Any other error
 * leaves the agents before it done. A game may call nav_crowd_go in every frame. */
NAV_API LibnavResult nav_crowd_go(LibnavCrowd crowd, const uint64_t* agents, size_t count,
                                  const LibnavJourney* journey);
NAV_API LibnavResult nav_crowd_stop(LibnavCrowd crowd, const uint64_t* agents, size_t count);
/* Tells the crowd where the game's own physics has put them. */
NAV_API LibnavResult nav_crowd_place(LibnavCrowd crowd, const uint64_t* agents, size_t count,
                                     const LibnavVec3* positions);
NAV_API LibnavResult nav_crowd_states(LibnavCrowd crowd, const uint64_t* agents, size_t count,
                                      LibnavAgentState* states);
/* Gives the medium that an agent is in, such as "ground". The text lasts until the next call with this crowd. */
NAV_API LibnavResult nav_crowd_medium(LibnavCrowd crowd, uint64_t agent, const char** medium);
/* Plans, and moves all agents. */
NAV_API LibnavResult nav_crowd_tick(LibnavCrowd crowd, double seconds);
/* Gives the events of the last tick, and of the calls before it. */
NAV_API LibnavResult nav_crowd_events(LibnavCrowd crowd, LibnavAgentEvent* events, size_t capacity, size_t* count);
/* An agent that is NAV_ACTING waits until the game has performed its transition, and completes it. What the transition
 * points to lasts until the crowd is next changed. */
NAV_API LibnavResult nav_crowd_transition(LibnavCrowd crowd, uint64_t agent, LibnavTransition* transition);
NAV_API LibnavResult nav_crowd_complete(LibnavCrowd crowd, uint64_t agent);
/* Save the world with it, with no change between the two. Restore the world first. */
NAV_API LibnavResult nav_crowd_save(LibnavCrowd crowd, LibnavBytes* saved);
NAV_API LibnavResult nav_crowd_restore(LibnavCrowd crowd, const void* saved, size_t size);

/* ---- Needs ---- */

typedef int32_t LibnavOutcome;
enum { NAV_UNTRIED, NAV_RUNNING, NAV_SUCCEEDED, NAV_FAILED, NAV_INTERRUPTED };

/* What an action of the game's own acts on. It lasts only during the call. */
typedef struct LibnavActionCall {
    uint64_t agent;
    /* The entity that the method has found, or 0. */
    uint64_t item;
    /* The time since the action's last tick, or 0 in its first. */
    double seconds;
    /* The keys of the action's table in the file, besides `type`. */
    const LibnavProperty* parameters;
    size_t parameter_count;
} LibnavActionCall;

/* An action that a file may name as its `type`. The functions may use the world and the crowd, but not the needs. */
typedef struct LibnavActionType {
    const char* name;
    void* user;
    /* This is called in each tick for as long as it returns NAV_RUNNING. */
    LibnavOutcome (*tick)(void* user, const LibnavActionCall* call);
    /* If it is not NULL, this is called when the action is ended early. */
    void (*cancel)(void* user, const LibnavActionCall* call);
} LibnavActionType;

typedef struct LibnavNeedsOptions {
    size_t size;
    /* The files of needs. An agent is given one of them, by its number. */
    const char* const* files;
    size_t file_count;
    /* The runner keeps a copy of these. */
    const LibnavActionType* actions;
    size_t action_count;
    uint64_t seed;
    uint64_t work_per_tick;
    /* An agent reserves entities as the holder with its id plus this. */
    uint64_t holder_base;
} LibnavNeedsOptions;

/* A need, a method or an action has started or ended. They are numbered from 0 as in the file, and -1 is none. */
typedef struct LibnavNeedEvent {
    uint64_t agent;
    uint64_t item;
    int32_t need;
    int32_t method;
    int32_t action;
    LibnavOutcome outcome;
    /* The cause of a failure. It lasts until the next tick. */
    const char* reason;
} LibnavNeedEvent;

typedef struct LibnavNeedState {
    double level;
    double weight;
    LibnavOutcome outcome;
} LibnavNeedState;

NAV_API LibnavResult nav_default_needs_options(LibnavNeedsOptions* options);
/* Use the needs and their crowd from one thread at a time. That includes releasing the needs, which cancels all their
 * actions and journeys, and so fails inside nav_world_edit. */
NAV_API LibnavResult nav_needs_create(LibnavCrowd crowd, const LibnavNeedsOptions* options, LibnavNeeds* needs);
NAV_API LibnavResult nav_needs_add(LibnavNeeds needs, uint64_t agent, size_t file, LibnavFilter filter);
NAV_API LibnavResult nav_needs_remove(LibnavNeeds needs, uint64_t agent);
NAV_API LibnavResult nav_needs_interrupt(LibnavNeeds needs, uint64_t agent);
NAV_API LibnavResult nav_needs_set_level(LibnavNeeds needs, uint64_t agent, const char* need, double level);
/* Call this before nav_crowd_tick. */
NAV_API LibnavResult nav_needs_tick(LibnavNeeds needs, double seconds);
NAV_API LibnavResult nav_needs_states(LibnavNeeds needs, uint64_t agent, LibnavNeedState* states, size_t capacity,
                                      size_t* count);
NAV_API LibnavResult nav_needs_events(LibnavNeeds needs, LibnavNeedEvent* events, size_t capacity, size_t* count);
/* Restore the world and the crowd first. The game saves the progress of its own actions. */
NAV_API LibnavResult nav_needs_save(LibnavNeeds needs, LibnavBytes* saved);
NAV_API LibnavResult nav_needs_restore(LibnavNeeds needs, const void* saved, size_t size);

/* ---- Debug drawing ---- */

typedef int32_t LibnavBoxKind;
enum { NAV_BLOCKED_SPACE, NAV_FREE_SPACE, NAV_SEARCH_BOXES, NAV_GROUND, NAV_MODIFIERS };

typedef struct LibnavLine {
    LibnavVec3 from;
    LibnavVec3 to;
} LibnavLine;

/* Gives the boxes of one kind that reach into `within`, or into all of the world if that is NULL. A layer above 0 gives
 * fewer and coarser boxes of blocked and free space. Keep them until the world's revision changes. */
NAV_API LibnavResult nav_debug_boxes(LibnavQuery query, LibnavBoxKind kind, int32_t layer, const LibnavBox* within,
                                     LibnavBox* boxes, size_t capacity, size_t* count);
/* Gives the links that are switched on, and the arcs of a walker's drops and jumps. */
NAV_API LibnavResult nav_debug_links(LibnavQuery query, LibnavLine* lines, size_t capacity, size_t* count);
/* Gives the lines from each of these agents through its remaining waypoints. */
NAV_API LibnavResult nav_debug_routes(LibnavCrowd crowd, const uint64_t* agents, size_t agent_count, LibnavLine* lines,
                                      size_t capacity, size_t* count);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(readability-identifier-naming, modernize-*, performance-enum-size) */

#endif
