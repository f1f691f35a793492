#nullable enable
using System;
using static LibNav.Calls;
using static LibNav.Native;

namespace LibNav
{
    /// <summary>
    /// Searches a world for one agent profile, on one thread at a time. A call whose name starts with Get,
    /// and which fills a span, returns the list's whole length. That may be more than fits.
    /// </summary>
    public sealed unsafe class Query : NavHandle
    {
        internal Query(IntPtr id) : base(id) { }

        public PathInfo FindPath(Vec3 from, Vec3 to, NavPath path, Filter? filter = null)
        {
            Check(nav_find_path(this, from, to, filter ?? Filter.None, path, out var info));
            return info;
        }

        public PathInfo FindTrajectory(Vec3 from, Vec3 to, FlightOptions flight, NavPath path, Filter? filter = null)
        {
            Check(nav_find_trajectory(this, from, to, flight, filter ?? Filter.None, path, out var info));
            return info;
        }

        public RayHit Raycast(Vec3 from, Vec3 to, Sight sight = Sight.Octree)
        {
            Check(nav_raycast(this, from, to, sight, out var hit));
            return hit;
        }

        /// <summary>Finds the nearest free point, on this side of any surface.</summary>
        public PathStatus Project(Vec3 point, double within, out Vec3 projected)
        {
            Check(nav_project(this, point, within, out projected, out var status));
            return status;
        }

        /// <summary>Gives the status that a path to each target would have, without a search.</summary>
        public void Reachable(Vec3 from, ReadOnlySpan<Vec3> targets, Span<PathStatus> statuses, Filter? filter = null)
        {
            if (statuses.Length < targets.Length)
                throw new ArgumentException("There must be room for each target's status.", nameof(statuses));
            fixed (Vec3* firstTarget = &targets.Start())
            fixed (PathStatus* start = statuses)
                Check(nav_reachable(this, from, firstTarget, (nuint)targets.Length, filter ?? Filter.None, start));
        }

        /// <summary>
        /// Fills all of the points if the status is Found, and otherwise none. A radius and reachability need
        /// a point to draw around.
        /// </summary>
        public PathStatus RandomPoints(Span<Vec3> points, ulong seed, Vec3? around = null, double? radius = null,
            bool reachable = false, Filter? filter = null)
        {
            var centre = around.GetValueOrDefault();
            var options = RawRandomOptions.Default;
            options.Seed = seed;
            options.From = around.HasValue ? &centre : null;
            options.Radius = radius ?? options.Radius;
            options.Reachable = Flag(reachable);
            fixed (Vec3* start = points)
            {
                Check(nav_random_points(this, options, filter ?? Filter.None, start, (uint)points.Length,
                    out var status));
                return status;
            }
        }

        /// <summary>Finds cover or firing positions: as many as there is room for, nearest first.</summary>
        public (PathStatus Status, int Count) Pick(Vec3 from, double within, Span<Place> places,
            ReadOnlySpan<Vec3> hiddenFrom = default, ReadOnlySpan<Vec3> visibleFrom = default, double? spacing = null,
            Filter? filter = null)
        {
            fixed (Vec3* firstHidden = &hiddenFrom.Start(), firstVisible = &visibleFrom.Start())
            fixed (Place* start = places)
            {
                var options = RawPickOptions.Default;
                options.Within = within;
                options.HiddenFrom = firstHidden;
                options.HiddenFromCount = (nuint)hiddenFrom.Length;
                options.VisibleFrom = firstVisible;
                options.VisibleFromCount = (nuint)visibleFrom.Length;
                options.Spacing = spacing ?? options.Spacing;
                Check(nav_pick(this, from, options, filter ?? Filter.None, start, (nuint)places.Length, out var count,
                    out var status));
                return (status, (int)count);
            }
        }

        /// <summary>
        /// Finds the entities with these properties that are cheapest to reach: as many as there is room for. With
        /// <paramref name="freeFor"/>, it leaves out those that any other holder has reserved.
        /// </summary>
        public (PathStatus Status, int Count) Nearest(Vec3 from, ReadOnlySpan<Property> where, Span<Place> places,
            ulong? freeFor = null, Filter? filter = null)
        {
            using var scratch = new Scratch();
            fixed (Place* start = places)
            {
                Check(nav_nearest(this, from, scratch.Matching(where, freeFor), filter ?? Filter.None, start,
                    (nuint)places.Length, out var count, out var status));
                return (status, (int)count);
            }
        }

        /// <summary>Lists the entities that match, as for <see cref="Nearest"/>.</summary>
        public int GetEntities(Span<EntityState> entities, ReadOnlySpan<Property> where = default,
            ulong? freeFor = null)
        {
            using var scratch = new Scratch();
            var matching = scratch.Matching(where, freeFor);
            fixed (EntityState* start = entities)
                return Listed(nav_list_entities(this, matching, start, (nuint)entities.Length, out var count), count);
        }

        public EntityState GetEntity(ulong id)
        {
            Check(nav_entity_state(this, id, out var state));
            return state;
        }

        public int GetProperties(ulong entity, Span<Property> properties)
        {
            using var scratch = new Scratch();
            var raw = scratch.Allocate<RawProperty>(properties.Length);
            var result = nav_entity_properties(this, entity, raw, (nuint)properties.Length, out var count);
            var total = Listed(result, count);
            for (var i = 0; i < Math.Min(total, properties.Length); i++)
                properties[i] = new Property(raw[i]);
            GC.KeepAlive(this);
            return total;
        }

        /// <summary>A layer above 0 gives fewer and coarser boxes. Keep them until the revision changes.</summary>
        public int GetDebugBoxes(BoxKind kind, Span<Box> boxes, int layer = 0, Box? within = null)
        {
            var box = within.GetValueOrDefault();
            var bounds = within.HasValue ? &box : null;
            fixed (Box* start = boxes)
            {
                var result = nav_debug_boxes(this, kind, layer, bounds, start, (nuint)boxes.Length, out var count);
                return Listed(result, count);
            }
        }

        /// <summary>Gives the links that are switched on, and the arcs of a walker's drops and jumps.</summary>
        public int GetDebugLinks(Span<Line> lines)
        {
            fixed (Line* start = lines)
                return Listed(nav_debug_links(this, start, (nuint)lines.Length, out var count), count);
        }
    }
}
