#nullable enable
using System;
using static LibNav.Calls;
using static LibNav.Native;

namespace LibNav
{
    /// <summary>
    /// A place for a path or a trajectory, for one thread at a time. Each search into it replaces what it held. A call
    /// that fills a span returns the list's whole length, which may be more than fits.
    /// </summary>
    public sealed unsafe class NavPath : NavHandle
    {
        public NavPath() : base(NewId()) { }

        public int GetPoints(Span<Vec3> points)
        {
            fixed (Vec3* start = points)
                return Listed(nav_path_points(this, start, (nuint)points.Length, out var count), count);
        }

        public int GetTransitions(Span<Transition> transitions)
        {
            using var scratch = new Scratch();
            var raw = scratch.Allocate<RawTransition>(transitions.Length);
            var total = Listed(nav_path_transitions(this, raw, (nuint)transitions.Length, out var count), count);
            for (var i = 0; i < Math.Min(total, transitions.Length); i++)
                transitions[i] = new Transition(raw[i]);
            GC.KeepAlive(this);
            return total;
        }

        /// <summary>Gives a line along which the body is clear, for the drop or the jump with this number.</summary>
        public int GetArc(int transition, Span<Vec3> points)
        {
            if (transition < 0 || transition >= GetTransitions(default))
                throw new ArgumentOutOfRangeException(nameof(transition));
            using var scratch = new Scratch();
            var raw = scratch.Allocate<RawTransition>(transition + 1);
            Listed(nav_path_transitions(this, raw, (nuint)(transition + 1), out var count), count);
            var total = raw[transition].CopyArc(points);
            GC.KeepAlive(this);
            return total;
        }

        /// <summary>Gives the point at a distance along the path, clamped to its ends.</summary>
        public Vec3 PositionAt(double along)
        {
            Check(nav_path_position(this, along, out var position));
            return position;
        }

        /// <summary>Gives a trajectory's motion at a time, clamped to its ends.</summary>
        public (Vec3 Position, Vec3 Velocity) MotionAt(double time)
        {
            Check(nav_path_motion(this, time, out var position, out var velocity));
            return (position, velocity);
        }

        /// <summary>Whether the world has changed so that the path should be found again.</summary>
        public bool IsStale(Query query, int firstPoint = 0)
        {
            Check(nav_path_stale(this, query, checked((nuint)firstPoint), out var stale));
            return stale != 0;
        }

        /// <summary>Whether the world has changed so that the trajectory is no good from this time on.</summary>
        public bool IsTrajectoryStale(Query query, double time = 0)
        {
            Check(nav_trajectory_stale(this, query, time, out var stale));
            return stale != 0;
        }

        private static IntPtr NewId()
        {
            Check(nav_path_create(out var id));
            return id;
        }
    }
}
