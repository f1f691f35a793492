/* The C interface of libnav. Link the shared library nav_c. docs/bindings.md is the guide.
 *
 * Results   Each call returns NAV_OK or an error, for which nav_last_error has the words. No exception leaves a call,
 *           and one that fails changes nothing. "No path" is no error, but a NavPathStatus.
 * Handles   The caller owns each handle that a call makes, and ends it with nav_release. A handle keeps alive what it
 *           was made from, so they may be released in any order. A zero, released or mistyped handle is an error.
 * Threads   Any threads may use a NavWorld or a NavBytes at once, and read a NavFilter that none is changing. Each
 *           other handle is for one thread at a time. A call sees the world as it was when the call began.
 * Options   Set a struct's `size` to its sizeof, and let its nav_default_... fill in the rest. A later release may add
 *           members at the end, and gives them their defaults for a caller that does not know them. NULL means all
 *           defaults. Structs without a `size` never change.
 * Lists     A call that gives a list takes the caller's array, its capacity, and where to put the list's whole length.
 *           It fills what fits, and returns NAV_BUFFER_TOO_SMALL if that is not all. The array may be NULL with a
 *           capacity of 0.
 * Text      All text is UTF-8. A NULL text is an empty one. No argument is kept after the call, unless it says so.
 *
 * Lengths are in the level's own units, and times in seconds. The C++ headers describe the behaviour in full.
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
typedef int32_t NavResult;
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

typedef int32_t NavPathStatus;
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
typedef struct NavWorld { uint64_t id; } NavWorld;
typedef struct NavBytes { uint64_t id; } NavBytes;
typedef struct NavFilter { uint64_t id; } NavFilter;
typedef struct NavQuery { uint64_t id; } NavQuery;
typedef struct NavPath { uint64_t id; } NavPath;
typedef struct NavMesh { uint64_t id; } NavMesh;
typedef struct NavCrowd { uint64_t id; } NavCrowd;
typedef struct NavNeeds { uint64_t id; } NavNeeds;

typedef struct NavVec3 { double x, y, z; } NavVec3;
typedef struct NavBox { NavVec3 min, max; } NavBox;
typedef struct NavTriangle { NavVec3 a, b, c; } NavTriangle;
/* clang-format on */

/* The release, such as "0.1.0". The text lasts as long as the library is loaded. */
NAV_API const char* nav_version(void);
/* Why this thread's last failed call failed. The text lasts until another call of this thread fails. */
NAV_API const char* nav_last_error(void);
/* Ends a handle of any type, given its `id`. A call that is using it on another thread finishes unharmed. */
NAV_API NavResult nav_release(uint64_t id);
/* The data lasts until the handle is released. */
NAV_API NavResult nav_bytes_view(NavBytes bytes, const void** data, size_t* size);

/* ---- Opening, streaming and saving ---- */

typedef struct NavOpenOptions {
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
} NavOpenOptions;

/* The files of a bake in the game's own storage. Any threads may call these at once. */
typedef struct NavFileSource {
    size_t size;
    void* user;
    /* Gives a file, such as "world.navindex", and its size. It returns NAV_FILE_MISSING for one that is absent. */
    NavResult (*open)(void* user, const char* name, void** file, uint64_t* file_size);
    /* Fills all of `into`. The range is always within the file. */
    NavResult (*read)(void* user, void* file, uint64_t offset, void* into, size_t count);
    void (*close)(void* user, void* file);
    /* If it is not NULL, this is called last of all: when nothing uses the world any more, or it failed to open. */
    void (*release)(void* user);
} NavFileSource;

NAV_API NavResult nav_default_open_options(NavOpenOptions* options);
NAV_API NavResult nav_world_open(const char* folder, const NavOpenOptions* options, NavWorld* world);
/* The world keeps a copy of `source`. */
NAV_API NavResult nav_world_open_source(const NavFileSource* source, const NavOpenOptions* options, NavWorld* world);
/* Each of these is one change, and may run on a loading thread while others query. */
NAV_API NavResult nav_world_load(NavWorld world, const char* const* sublevels, size_t count);
NAV_API NavResult nav_world_unload(NavWorld world, const char* const* sublevels, size_t count);
/* Counts the changes to free space, modifiers and links. */
NAV_API NavResult nav_world_revision(NavWorld world, uint64_t* revision);
NAV_API NavResult nav_world_save(NavWorld world, NavBytes* saved);
/* `misfits`, which may be NULL, gets the number of parts of the save that a later bake has no place for. */
NAV_API NavResult nav_world_restore(NavWorld world, const void* saved, size_t size, size_t* misfits);

/* ---- Baking, for editors ---- */

typedef struct NavProfile {
    size_t size;
    const char* name;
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
} NavProfile;

typedef struct NavBakeOptions {
    size_t size;
    const char* sublevel;
    const NavBox* volumes;
    size_t volume_count;
    /* If there are seeds, free space that none of them reaches is dropped. */
    const NavVec3* seeds;
    size_t seed_count;
    uint32_t threads;
} NavBakeOptions;

NAV_API NavResult nav_default_profile(NavProfile* profile);
NAV_API NavResult nav_default_bake_options(NavBakeOptions* options);
/* Bakes one sublevel against the triangles, which must include any neighbour's near its volumes. Any thread may. */
NAV_API NavResult nav_bake(const NavProfile* profile, const NavBakeOptions* options, const NavTriangle* triangles,
                           size_t count, NavBytes* chunk, NavBytes* collision);
/* Makes a world with no sublevels, for chunks from nav_bake. */
NAV_API NavResult nav_world_create(const NavProfile* profile, NavWorld* world);
/* Replaces any loaded sublevel of the same name. The collision bytes may be NULL. */
NAV_API NavResult nav_world_load_chunk(NavWorld world, const void* chunk, size_t chunk_size, const void* collision,
                                       size_t collision_size);

/* ---- Filters: the options of a search ---- */

/* Makes the default options or, given a name, those of a filter of the world's manifest. Wherever a call takes a
 * filter, a zero handle means the defaults. */
NAV_API NavResult nav_filter_create(NavWorld world, const char* name, NavFilter* filter);
/* The keys are those of a manifest's filter, such as "partial", "smooth", "hierarchy" and "abilities". */
NAV_API NavResult nav_filter_set_flag(NavFilter filter, const char* key, bool value);
NAV_API NavResult nav_filter_set_number(NavFilter filter, const char* key, double value);
NAV_API NavResult nav_filter_set_name(NavFilter filter, const char* key, const char* value);
NAV_API NavResult nav_filter_set_names(NavFilter filter, const char* key, const char* const* values, size_t count);
NAV_API NavResult nav_filter_set_altitude(NavFilter filter, double min, double max);
NAV_API NavResult nav_filter_set_medium_cost(NavFilter filter, const char* medium, double cost);

/* ---- Paths and trajectories ---- */

typedef struct NavPathInfo {
    NavPathStatus status;
    size_t point_count;
    size_t transition_count;
    double length;
    double cost;
    /* Only a trajectory has this. */
    double duration;
} NavPathInfo;

/* A step that the game performs: a link, a walker's drop or jump, or a change of medium. */
typedef struct NavTransition {
    /* In a path, it leads from the point with this number to the next. */
    size_t point;
    const char* action;
    const char* link;
    const char* from_medium;
    const char* to_medium;
    NavVec3 from;
    NavVec3 to;
    /* For a drop or a jump, a line along which the body is clear. */
    const NavVec3* arc;
    size_t arc_count;
} NavTransition;

/* A body hovers, unless it has a least speed. The climb is in degrees. */
typedef struct NavFlightOptions {
    size_t size;
    double speed;
    double acceleration;
    double min_speed;
    double turn_radius;
    double climb;
    /* The velocity at the start. */
    NavVec3 velocity;
    uint64_t flight_budget;
} NavFlightOptions;

/* Makes the scratch memory for one thread's queries, for one agent profile. Empty means the world's first. */
NAV_API NavResult nav_query_create(NavWorld world, const char* agent, NavQuery* query);
/* Makes a place for a path or a trajectory. Each search into it replaces what it held. */
NAV_API NavResult nav_path_create(NavPath* path);
NAV_API NavResult nav_find_path(NavQuery query, const NavVec3* from, const NavVec3* to, NavFilter filter, NavPath path,
                                NavPathInfo* info);
NAV_API NavResult nav_default_flight_options(NavFlightOptions* options);
/* The points and transitions are then those of the path that guided the flight. */
NAV_API NavResult nav_find_trajectory(NavQuery query, const NavVec3* from, const NavVec3* to,
                                      const NavFlightOptions* options, NavFilter filter, NavPath path,
                                      NavPathInfo* info);
NAV_API NavResult nav_path_points(NavPath path, NavVec3* points, size_t capacity, size_t* count);
/* What they point to lasts until the path is replaced or released. */
NAV_API NavResult nav_path_transitions(NavPath path, NavTransition* transitions, size_t capacity, size_t* count);
/* Gives the point at a distance along the path, clamped to its ends. */
NAV_API NavResult nav_path_position(NavPath path, double along, NavVec3* position);
/* Gives a trajectory's motion at a time, clamped to its ends. */
NAV_API NavResult nav_path_motion(NavPath path, double time, NavVec3* position, NavVec3* velocity);
/* Whether the world has changed so that the path, or the whole of a trajectory, should be found again. */
NAV_API NavResult nav_path_stale(NavPath path, NavQuery query, size_t first_point, bool* stale);

/* ---- Questions about space ---- */

typedef int32_t NavSight;
enum { NAV_SIGHT_OCTREE, NAV_SIGHT_RAY, NAV_SIGHT_SPHERE };

typedef int32_t NavRayStop;
enum { NAV_STOP_NONE, NAV_STOP_GEOMETRY, NAV_STOP_OUTSIDE, NAV_STOP_NOT_LOADED };

typedef struct NavRayHit {
    NavRayStop stop;
    NavVec3 point;
    double distance;
} NavRayHit;

typedef struct NavRandomOptions {
    size_t size;
    uint64_t seed;
    /* The point to draw around, or NULL for anywhere. The next two need it. */
    const NavVec3* from;
    double radius;
    bool reachable;
} NavRandomOptions;

/* A place is hidden from all of the first points, and in sight of all of the second. */
typedef struct NavPickOptions {
    size_t size;
    /* The longest path to a place. */
    double within;
    const NavVec3* hidden_from;
    size_t hidden_from_count;
    const NavVec3* visible_from;
    size_t visible_from_count;
    /* The least distance between two places. A negative one means the default. */
    double spacing;
} NavPickOptions;

/* A place or an entity that a search found, and the length of the path to it. */
typedef struct NavPlace {
    NavVec3 at;
    double length;
    uint64_t entity;
} NavPlace;

NAV_API NavResult nav_raycast(NavQuery query, const NavVec3* from, const NavVec3* to, NavSight sight, NavRayHit* hit);
/* Finds the nearest free point, on this side of any surface. */
NAV_API NavResult nav_project(NavQuery query, const NavVec3* point, double within, NavVec3* projected,
                              NavPathStatus* status);
/* Gives the status that a path to each target would have, without a search. */
NAV_API NavResult nav_reachable(NavQuery query, const NavVec3* from, const NavVec3* targets, size_t count,
                                NavFilter filter, NavPathStatus* statuses);
NAV_API NavResult nav_default_random_options(NavRandomOptions* options);
/* Fills all of `points` if the status is NAV_FOUND, and otherwise none. */
NAV_API NavResult nav_random_points(NavQuery query, const NavRandomOptions* options, NavFilter filter, NavVec3* points,
                                    uint32_t count, NavPathStatus* status);
NAV_API NavResult nav_default_pick_options(NavPickOptions* options);
/* Finds cover or firing positions: as many as there is room for, nearest first. */
NAV_API NavResult nav_pick(NavQuery query, const NavVec3* from, const NavPickOptions* options, NavFilter filter,
                           NavPlace* places, size_t capacity, size_t* count, NavPathStatus* status);

/* ---- Edits ---- */

typedef int32_t NavShape;
enum { NAV_BOX, NAV_SPHERE, NAV_VOXEL, NAV_CAPSULE, NAV_MESH };

typedef struct NavObstacle {
    size_t size;
    NavShape shape;
    /* The centre of a box or a sphere, the start of a capsule, the origin of a mesh, or a point in a voxel. */
    NavVec3 at;
    /* Half of a box's sides. */
    NavVec3 half_size;
    /* The quaternion x, y, z, w that turns a box or a mesh. */
    double rotation[4];
    /* These are for a sphere or a capsule. */
    double radius;
    NavVec3 end;
    /* These are for a mesh. */
    NavMesh mesh;
    NavVec3 scale;
} NavObstacle;

typedef struct NavModifier {
    size_t size;
    NavBox volume;
    double cost;
    const char* area;
    const char* medium;
    bool whole_body;
} NavModifier;

typedef struct NavLink {
    size_t size;
    const char* name;
    NavVec3 from;
    NavVec3 to;
    const char* action;
    const char* ability;
    /* A negative cost means the distance between the ends. */
    double cost;
    bool one_way;
    bool enabled;
} NavLink;

/* Each edit below is a change of its own. Those that `changes` makes on this thread are one change instead, which is
 * much faster. If one of them fails, none takes effect, and it is this call that returns the error. So it is too
 * if `changes` returns anything but NAV_OK. Inside `changes`, the world may not be changed in any other way. */
NAV_API NavResult nav_world_edit(NavWorld world, NavResult (*changes)(void* user), void* user);

NAV_API NavResult nav_default_obstacle(NavObstacle* obstacle);
/* Any threads may use a mesh at once. An obstacle keeps it alive. */
NAV_API NavResult nav_mesh_create(const NavTriangle* triangles, size_t count, NavMesh* mesh);
NAV_API NavResult nav_obstacle_add(NavWorld world, const NavObstacle* obstacle, uint64_t* id);
NAV_API NavResult nav_obstacle_move(NavWorld world, uint64_t id, const NavObstacle* obstacle);
NAV_API NavResult nav_obstacle_remove(NavWorld world, uint64_t id);
NAV_API NavResult nav_piece_set(NavWorld world, const char* name, bool present);
NAV_API NavResult nav_default_modifier(NavModifier* modifier);
NAV_API NavResult nav_modifier_add(NavWorld world, const NavModifier* modifier, uint64_t* id);
NAV_API NavResult nav_modifier_move(NavWorld world, uint64_t id, const NavBox* volume);
NAV_API NavResult nav_modifier_remove(NavWorld world, uint64_t id);
NAV_API NavResult nav_default_link(NavLink* link);
NAV_API NavResult nav_link_add(NavWorld world, const NavLink* link);
NAV_API NavResult nav_link_move(NavWorld world, const char* name, const NavVec3* from, const NavVec3* to);
NAV_API NavResult nav_link_set(NavWorld world, const char* name, bool enabled);
NAV_API NavResult nav_link_remove(NavWorld world, const char* name);

/* ---- Entities ---- */

typedef int32_t NavValueKind;
enum { NAV_FLAG, NAV_NUMBER, NAV_TEXT, NAV_JSON };

/* A flag is a number that is 0 or not. JSON is a list or an object, as compact text with sorted keys. */
typedef struct NavProperty {
    const char* name;
    NavValueKind kind;
    double number;
    const char* text;
} NavProperty;

typedef struct NavEntity {
    size_t size;
    NavVec3 at;
    const NavProperty* properties;
    size_t property_count;
    /* If it is not NULL, the entity is solid. The shape is relative to `at`. */
    const NavObstacle* obstacle;
    /* The entity is removed when this sublevel is unloaded. */
    const char* sublevel;
} NavEntity;

typedef struct NavEntityFilter {
    size_t size;
    /* An entity must have each of these. */
    const NavProperty* where;
    size_t where_count;
    /* Leave out reserved entities, except those that `holder` has. */
    bool skip_reserved;
    uint64_t holder;
} NavEntityFilter;

typedef struct NavEntityState {
    uint64_t id;
    NavVec3 at;
    /* This is 0 unless the entity is reserved. */
    uint64_t holder;
} NavEntityState;

/* The first six are edits. */
NAV_API NavResult nav_entity_add(NavWorld world, const NavEntity* entity, uint64_t* id);
NAV_API NavResult nav_entity_move(NavWorld world, uint64_t id, const NavVec3* to);
NAV_API NavResult nav_entity_set_properties(NavWorld world, uint64_t id, const NavProperty* properties, size_t count);
NAV_API NavResult nav_entity_remove(NavWorld world, uint64_t id);
/* A holder is any number but 0. `done` is false if another holder has the entity, or it is gone. */
NAV_API NavResult nav_entity_reserve(NavWorld world, uint64_t id, uint64_t holder, bool* done);
NAV_API NavResult nav_entity_unreserve(NavWorld world, uint64_t id, uint64_t holder, bool* done);
NAV_API NavResult nav_default_entity(NavEntity* entity);
NAV_API NavResult nav_default_entity_filter(NavEntityFilter* filter);
NAV_API NavResult nav_entity_state(NavQuery query, uint64_t id, NavEntityState* state);
/* Their texts last until the next call with this query. */
NAV_API NavResult nav_entity_properties(NavQuery query, uint64_t id, NavProperty* properties, size_t capacity,
                                        size_t* count);
NAV_API NavResult nav_list_entities(NavQuery query, const NavEntityFilter* matching, NavEntityState* entities,
                                    size_t capacity, size_t* count);
/* Finds the matches that are cheapest to reach: as many as there is room for. Each place is where to go. */
NAV_API NavResult nav_nearest(NavQuery query, const NavVec3* from, const NavEntityFilter* matching, NavFilter filter,
                              NavPlace* places, size_t capacity, size_t* count, NavPathStatus* status);

/* ---- Crowds ---- */

typedef struct NavCrowdOptions {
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
} NavCrowdOptions;

typedef struct NavAgent {
    size_t size;
    NavVec3 position;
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
    NavVec3 heading;
    int32_t priority;
    bool avoids;
    /* The game alone moves this body, with nav_crowd_place, and the others give way to it. */
    bool external;
} NavAgent;

typedef struct NavJourney {
    size_t size;
    /* The goal or, with an entity, an offset from that. The agent tracks an entity as it moves. */
    NavVec3 to;
    uint64_t entity;
    /* A negative one means the agent's radius. */
    double arrival_distance;
    /* Share one flow field among all who have this goal, in place of a path each. */
    bool flow_field;
    /* After it has arrived at an entity, set off again whenever that has moved away. */
    bool keeps_following;
    NavFilter filter;
} NavJourney;

typedef int32_t NavJourneyState;
enum { NAV_IDLE, NAV_WAITING, NAV_MOVING, NAV_ACTING, NAV_ARRIVED, NAV_STUCK, NAV_NO_PATH };

typedef struct NavAgentState {
    NavVec3 position;
    NavVec3 velocity;
    NavVec3 facing;
    NavJourneyState state;
    /* The status of its last search. */
    NavPathStatus status;
} NavAgentState;

typedef int32_t NavEventKind;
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

typedef struct NavAgentEvent {
    uint64_t agent;
    NavEventKind kind;
} NavAgentEvent;

NAV_API NavResult nav_default_crowd_options(NavCrowdOptions* options);
NAV_API NavResult nav_default_agent(NavAgent* agent);
NAV_API NavResult nav_default_journey(NavJourney* journey);
NAV_API NavResult nav_crowd_create(NavWorld world, const NavCrowdOptions* options, NavCrowd* crowd);
NAV_API NavResult nav_crowd_add(NavCrowd crowd, const NavAgent* agent, uint64_t* id);
NAV_API NavResult nav_crowd_remove(NavCrowd crowd, uint64_t agent);
NAV_API NavResult nav_crowd_set_speed(NavCrowd crowd, uint64_t agent, double speed);
/* Puts an agent in a group, at an offset that turns with the group if `turns` is set. Group 0 is none. */
NAV_API NavResult nav_crowd_join(NavCrowd crowd, uint64_t agent, uint64_t group, const NavVec3* offset, bool turns);
/* The next four take many agents. An unknown one fails the call before any is changed. Any other error leaves the
 * agents before it done. A game may call nav_crowd_go in every frame. */
NAV_API NavResult nav_crowd_go(NavCrowd crowd, const uint64_t* agents, size_t count, const NavJourney* journey);
NAV_API NavResult nav_crowd_stop(NavCrowd crowd, const uint64_t* agents, size_t count);
/* Tells the crowd where the game's own physics has put them. */
NAV_API NavResult nav_crowd_place(NavCrowd crowd, const uint64_t* agents, size_t count, const NavVec3* positions);
NAV_API NavResult nav_crowd_states(NavCrowd crowd, const uint64_t* agents, size_t count, NavAgentState* states);
NAV_API NavResult nav_crowd_tick(NavCrowd crowd, double seconds);
/* Gives the events of the last tick, and of the calls before it. */
NAV_API NavResult nav_crowd_events(NavCrowd crowd, NavAgentEvent* events, size_t capacity, size_t* count);
/* An agent that is NAV_ACTING waits until the game has performed its transition, and completes it. What the transition
 * points to lasts until the crowd is next changed. */
NAV_API NavResult nav_crowd_transition(NavCrowd crowd, uint64_t agent, NavTransition* transition);
NAV_API NavResult nav_crowd_complete(NavCrowd crowd, uint64_t agent);
/* Save the world with it, with no change between the two. Restore the world first. */
NAV_API NavResult nav_crowd_save(NavCrowd crowd, NavBytes* saved);
NAV_API NavResult nav_crowd_restore(NavCrowd crowd, const void* saved, size_t size);

/* ---- Needs ---- */

typedef int32_t NavOutcome;
enum { NAV_UNTRIED, NAV_RUNNING, NAV_SUCCEEDED, NAV_FAILED, NAV_INTERRUPTED };

/* What an action of the game's own acts on. It lasts only during the call. */
typedef struct NavActionCall {
    uint64_t agent;
    /* The entity that the method has found, or 0. */
    uint64_t item;
    /* The time since the action's last tick, or 0 in its first. */
    double seconds;
    /* The keys of the action's table in the file, besides `type`. */
    const NavProperty* parameters;
    size_t parameter_count;
} NavActionCall;

/* An action that a file may name as its `type`. The functions may use the world and the crowd, but not the needs. */
typedef struct NavActionType {
    const char* name;
    void* user;
    /* This is called in each tick for as long as it returns NAV_RUNNING. */
    NavOutcome (*tick)(void* user, const NavActionCall* call);
    /* If it is not NULL, this is called when the action is ended early. */
    void (*cancel)(void* user, const NavActionCall* call);
} NavActionType;

typedef struct NavNeedsOptions {
    size_t size;
    /* The files of needs. An agent is given one of them, by its number. */
    const char* const* files;
    size_t file_count;
    /* The runner keeps a copy of these. */
    const NavActionType* actions;
    size_t action_count;
    uint64_t seed;
    uint64_t work_per_tick;
    /* An agent reserves entities as the holder with its id plus this. */
    uint64_t holder_base;
} NavNeedsOptions;

/* A need, a method or an action has started or ended. They are numbered from 0 as in the file, and -1 is none. */
typedef struct NavNeedEvent {
    uint64_t agent;
    uint64_t item;
    int32_t need;
    int32_t method;
    int32_t action;
    NavOutcome outcome;
    /* The cause of a failure. It lasts until the next tick. */
    const char* reason;
} NavNeedEvent;

typedef struct NavNeedState {
    double level;
    double weight;
    NavOutcome outcome;
} NavNeedState;

NAV_API NavResult nav_default_needs_options(NavNeedsOptions* options);
/* Use the needs and their crowd from one thread at a time. That includes releasing the needs, which cancels all their
 * actions and journeys, and so may not be done inside nav_world_edit. */
NAV_API NavResult nav_needs_create(NavCrowd crowd, const NavNeedsOptions* options, NavNeeds* needs);
NAV_API NavResult nav_needs_add(NavNeeds needs, uint64_t agent, size_t file, NavFilter filter);
NAV_API NavResult nav_needs_remove(NavNeeds needs, uint64_t agent);
NAV_API NavResult nav_needs_interrupt(NavNeeds needs, uint64_t agent);
NAV_API NavResult nav_needs_set_level(NavNeeds needs, uint64_t agent, const char* need, double level);
/* Call this before nav_crowd_tick. */
NAV_API NavResult nav_needs_tick(NavNeeds needs, double seconds);
NAV_API NavResult nav_needs_states(NavNeeds needs, uint64_t agent, NavNeedState* states, size_t capacity,
                                   size_t* count);
NAV_API NavResult nav_needs_events(NavNeeds needs, NavNeedEvent* events, size_t capacity, size_t* count);
/* Restore the world and the crowd first. The game saves the progress of its own actions. */
NAV_API NavResult nav_needs_save(NavNeeds needs, NavBytes* saved);
NAV_API NavResult nav_needs_restore(NavNeeds needs, const void* saved, size_t size);

/* ---- Debug drawing ---- */

typedef int32_t NavBoxKind;
enum { NAV_BLOCKED_SPACE, NAV_FREE_SPACE, NAV_SEARCH_BOXES, NAV_GROUND, NAV_MODIFIERS };

typedef struct NavLine {
    NavVec3 from;
    NavVec3 to;
} NavLine;

/* Gives the boxes of one kind that reach into `within`, or into all of the world if that is NULL. A layer above 0 gives
 * fewer and coarser boxes of blocked and free space. Keep them until the world's revision changes. */
NAV_API NavResult nav_debug_boxes(NavQuery query, NavBoxKind kind, int32_t layer, const NavBox* within, NavBox* boxes,
                                  size_t capacity, size_t* count);
/* Gives the links that are switched on, and the arcs of a walker's drops and jumps. */
NAV_API NavResult nav_debug_links(NavQuery query, NavLine* lines, size_t capacity, size_t* count);
/* Gives the lines from each of these agents through its remaining waypoints. */
NAV_API NavResult nav_debug_routes(NavCrowd crowd, const uint64_t* agents, size_t agent_count, NavLine* lines,
                                   size_t capacity, size_t* count);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(readability-identifier-naming, modernize-*, performance-enum-size) */

#endif
