#nullable enable
using System;
using System.Runtime.InteropServices;

namespace LibNav
{
    /// <summary>
    /// The functions of nav.h, in its order. A handle's 64-bit id travels as a pointer-sized value, so that the runtime
    /// keeps its SafeHandle alive during the call.
    /// </summary>
    internal static unsafe class Native
    {
        private const string Library = "nav_c";

        [DllImport(Library)]
        public static extern byte* nav_version();
        [DllImport(Library)]
        public static extern byte* nav_last_error();
        [DllImport(Library)]
        public static extern Result nav_release(IntPtr id);
        [DllImport(Library)]
        public static extern Result nav_bytes_view(Bytes bytes, out void* data, out nuint size);
        [DllImport(Library)]
        public static extern Result nav_default_open_options(ref RawOpenOptions options);
        [DllImport(Library)]
        public static extern Result nav_world_open(byte* folder, in RawOpenOptions options, out IntPtr world);
        [DllImport(Library)]
        public static extern Result nav_world_open_source(in RawFileSource source, in RawOpenOptions options,
            out IntPtr world);
        [DllImport(Library)]
        public static extern Result nav_world_load(World world, byte** sublevels, nuint count);
        [DllImport(Library)]
        public static extern Result nav_world_unload(World world, byte** sublevels, nuint count);
        [DllImport(Library)]
        public static extern Result nav_world_revision(World world, out ulong revision);
        [DllImport(Library)]
        public static extern Result nav_world_save(World world, out IntPtr saved);
        [DllImport(Library)]
        public static extern Result nav_world_restore(World world, void* saved, nuint size, out nuint misfits);
        [DllImport(Library)]
        public static extern Result nav_default_profile(ref Profile profile);
        [DllImport(Library)]
        public static extern Result nav_default_bake_options(ref RawBakeOptions options);
        [DllImport(Library)]
        public static extern Result nav_bake(in Profile profile, in RawBakeOptions options, Triangle* triangles,
            nuint count, out IntPtr chunk, out IntPtr collision);
        [DllImport(Library)]
        public static extern Result nav_world_create(in Profile profile, out IntPtr world);
        [DllImport(Library)]
        public static extern Result nav_world_load_chunk(World world, void* chunk, nuint chunkSize, void* collision,
            nuint collisionSize);
        [DllImport(Library)]
        public static extern Result nav_filter_create(World world, byte* name, out IntPtr filter);
        [DllImport(Library)]
        public static extern Result nav_filter_set_flag(Filter filter, byte* key, byte value);
        [DllImport(Library)]
        public static extern Result nav_filter_set_number(Filter filter, byte* key, double value);
        [DllImport(Library)]
        public static extern Result nav_filter_set_name(Filter filter, byte* key, byte* value);
        [DllImport(Library)]
        public static extern Result nav_filter_set_names(Filter filter, byte* key, byte** values, nuint count);
        [DllImport(Library)]
        public static extern Result nav_filter_set_altitude(Filter filter, double min, double max);
        [DllImport(Library)]
        public static extern Result nav_filter_set_medium_cost(Filter filter, byte* medium, double cost);
        [DllImport(Library)]
        public static extern Result nav_query_create(World world, byte* agent, out IntPtr query);
        [DllImport(Library)]
        public static extern Result nav_path_create(out IntPtr path);
        [DllImport(Library)]
        public static extern Result nav_find_path(Query query, in Vec3 from, in Vec3 to, Filter filter, NavPath path,
            out PathInfo info);
        [DllImport(Library)]
        public static extern Result nav_default_flight_options(ref FlightOptions options);
        [DllImport(Library)]
        public static extern Result nav_find_trajectory(Query query, in Vec3 from, in Vec3 to, in FlightOptions options,
            Filter filter, NavPath path, out PathInfo info);
        [DllImport(Library)]
        public static extern Result nav_path_points(NavPath path, Vec3* points, nuint capacity, out nuint count);
        [DllImport(Library)]
        public static extern Result nav_path_transitions(NavPath path, RawTransition* transitions, nuint capacity,
            out nuint count);
        [DllImport(Library)]
        public static extern Result nav_path_position(NavPath path, double along, out Vec3 position);
        [DllImport(Library)]
        public static extern Result nav_path_motion(NavPath path, double time, out Vec3 position, out Vec3 velocity);
        [DllImport(Library)]
        public static extern Result nav_path_stale(NavPath path, Query query, nuint firstPoint, out byte stale);
        [DllImport(Library)]
        public static extern Result nav_trajectory_stale(NavPath path, Query query, double time, out byte stale);
        [DllImport(Library)]
        public static extern Result nav_raycast(Query query, in Vec3 from, in Vec3 to, Sight sight, out RayHit hit);
        [DllImport(Library)]
        public static extern Result nav_project(Query query, in Vec3 point, double within, out Vec3 projected,
            out PathStatus status);
        [DllImport(Library)]
        public static extern Result nav_reachable(Query query, in Vec3 from, Vec3* targets, nuint count, Filter filter,
            PathStatus* statuses);
        [DllImport(Library)]
        public static extern Result nav_default_random_options(ref RawRandomOptions options);
        [DllImport(Library)]
        public static extern Result nav_random_points(Query query, in RawRandomOptions options, Filter filter,
            Vec3* points, uint count, out PathStatus status);
        [DllImport(Library)]
        public static extern Result nav_default_pick_options(ref RawPickOptions options);
        [DllImport(Library)]
        public static extern Result nav_pick(Query query, in Vec3 from, in RawPickOptions options, Filter filter,
            Place* places, nuint capacity, out nuint count, out PathStatus status);
        [DllImport(Library)]
        public static extern Result nav_world_edit(World world, IntPtr changes, IntPtr user);
        [DllImport(Library)]
        public static extern Result nav_default_obstacle(ref Obstacle obstacle);
        [DllImport(Library)]
        public static extern Result nav_mesh_create(Triangle* triangles, nuint count, out IntPtr mesh);
        [DllImport(Library)]
        public static extern Result nav_obstacle_add(World world, in Obstacle obstacle, out ulong id);
        [DllImport(Library)]
        public static extern Result nav_obstacle_move(World world, ulong id, in Obstacle obstacle);
        [DllImport(Library)]
        public static extern Result nav_obstacle_remove(World world, ulong id);
        [DllImport(Library)]
        public static extern Result nav_piece_set(World world, byte* name, byte present);
        [DllImport(Library)]
        public static extern Result nav_default_modifier(ref Modifier modifier);
        [DllImport(Library)]
        public static extern Result nav_modifier_add(World world, in Modifier modifier, out ulong id);
        [DllImport(Library)]
        public static extern Result nav_modifier_move(World world, ulong id, in Box volume);
        [DllImport(Library)]
        public static extern Result nav_modifier_remove(World world, ulong id);
        [DllImport(Library)]
        public static extern Result nav_default_link(ref Link link);
        [DllImport(Library)]
        public static extern Result nav_link_add(World world, in Link link);
        [DllImport(Library)]
        public static extern Result nav_link_move(World world, byte* name, in Vec3 from, in Vec3 to);
        [DllImport(Library)]
        public static extern Result nav_link_set(World world, byte* name, byte enabled);
        [DllImport(Library)]
        public static extern Result nav_link_remove(World world, byte* name);
        [DllImport(Library)]
        public static extern Result nav_entity_add(World world, in RawEntity entity, out ulong id);
        [DllImport(Library)]
        public static extern Result nav_entity_move(World world, ulong id, in Vec3 to);
        [DllImport(Library)]
        public static extern Result nav_entity_set_properties(World world, ulong id, RawProperty* properties,
            nuint count);
        [DllImport(Library)]
        public static extern Result nav_entity_remove(World world, ulong id);
        [DllImport(Library)]
        public static extern Result nav_entity_reserve(World world, ulong id, ulong holder, out byte done);
        [DllImport(Library)]
        public static extern Result nav_entity_unreserve(World world, ulong id, ulong holder, out byte done);
        [DllImport(Library)]
        public static extern Result nav_default_entity(ref RawEntity entity);
        [DllImport(Library)]
        public static extern Result nav_default_entity_filter(ref RawEntityFilter filter);
        [DllImport(Library)]
        public static extern Result nav_entity_state(Query query, ulong id, out EntityState state);
        [DllImport(Library)]
        public static extern Result nav_entity_properties(Query query, ulong id, RawProperty* properties,
            nuint capacity, out nuint count);
        [DllImport(Library)]
        public static extern Result nav_list_entities(Query query, in RawEntityFilter matching, EntityState* entities,
            nuint capacity, out nuint count);
        [DllImport(Library)]
        public static extern Result nav_nearest(Query query, in Vec3 from, in RawEntityFilter matching, Filter filter,
            Place* places, nuint capacity, out nuint count, out PathStatus status);
        [DllImport(Library)]
        public static extern Result nav_default_crowd_options(ref CrowdOptions options);
        [DllImport(Library)]
        public static extern Result nav_default_agent(ref AgentOptions agent);
        [DllImport(Library)]
        public static extern Result nav_default_journey(ref Journey journey);
        [DllImport(Library)]
        public static extern Result nav_crowd_create(World world, in CrowdOptions options, out IntPtr crowd);
        [DllImport(Library)]
        public static extern Result nav_crowd_add(Crowd crowd, in AgentOptions agent, out ulong id);
        [DllImport(Library)]
        public static extern Result nav_crowd_remove(Crowd crowd, ulong agent);
        [DllImport(Library)]
        public static extern Result nav_crowd_set_speed(Crowd crowd, ulong agent, double speed);
        [DllImport(Library)]
        public static extern Result nav_crowd_join(Crowd crowd, ulong agent, ulong group, in Vec3 offset, byte turns);
        [DllImport(Library)]
        public static extern Result nav_crowd_go(Crowd crowd, ulong* agents, nuint count, in Journey journey);
        [DllImport(Library)]
        public static extern Result nav_crowd_stop(Crowd crowd, ulong* agents, nuint count);
        [DllImport(Library)]
        public static extern Result nav_crowd_place(Crowd crowd, ulong* agents, nuint count, Vec3* positions);
        [DllImport(Library)]
        public static extern Result nav_crowd_states(Crowd crowd, ulong* agents, nuint count, AgentState* states);
        [DllImport(Library)]
        public static extern Result nav_crowd_medium(Crowd crowd, ulong agent, out byte* medium);
        [DllImport(Library)]
        public static extern Result nav_crowd_tick(Crowd crowd, double seconds);
        [DllImport(Library)]
        public static extern Result nav_crowd_events(Crowd crowd, AgentEvent* events, nuint capacity, out nuint count);
        [DllImport(Library)]
        public static extern Result nav_crowd_transition(Crowd crowd, ulong agent, out RawTransition transition);
        [DllImport(Library)]
        public static extern Result nav_crowd_complete(Crowd crowd, ulong agent);
        [DllImport(Library)]
        public static extern Result nav_crowd_save(Crowd crowd, out IntPtr saved);
        [DllImport(Library)]
        public static extern Result nav_crowd_restore(Crowd crowd, void* saved, nuint size);
        [DllImport(Library)]
        public static extern Result nav_default_needs_options(ref RawNeedsOptions options);
        [DllImport(Library)]
        public static extern Result nav_needs_create(Crowd crowd, in RawNeedsOptions options, out IntPtr needs);
        [DllImport(Library)]
        public static extern Result nav_needs_add(Needs needs, ulong agent, nuint file, Filter filter);
        [DllImport(Library)]
        public static extern Result nav_needs_remove(Needs needs, ulong agent);
        [DllImport(Library)]
        public static extern Result nav_needs_interrupt(Needs needs, ulong agent);
        [DllImport(Library)]
        public static extern Result nav_needs_set_level(Needs needs, ulong agent, byte* need, double level);
        [DllImport(Library)]
        public static extern Result nav_needs_tick(Needs needs, double seconds);
        [DllImport(Library)]
        public static extern Result nav_needs_states(Needs needs, ulong agent, NeedState* states, nuint capacity,
            out nuint count);
        [DllImport(Library)]
        public static extern Result nav_needs_events(Needs needs, RawNeedEvent* events, nuint capacity,
            out nuint count);
        [DllImport(Library)]
        public static extern Result nav_needs_save(Needs needs, out IntPtr saved);
        [DllImport(Library)]
        public static extern Result nav_needs_restore(Needs needs, void* saved, nuint size);
        [DllImport(Library)]
        public static extern Result nav_debug_boxes(Query query, BoxKind kind, int layer, Box* within, Box* boxes,
            nuint capacity, out nuint count);
        [DllImport(Library)]
        public static extern Result nav_debug_links(Query query, Line* lines, nuint capacity, out nuint count);
        [DllImport(Library)]
        public static extern Result nav_debug_routes(Crowd crowd, ulong* agents, nuint agentCount, Line* lines,
            nuint capacity, out nuint count);
    }
}
