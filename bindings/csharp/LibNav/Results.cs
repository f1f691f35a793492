#nullable enable

namespace LibNav
{
    // The library fills in the fields of these structs, which nav.h describes.
#pragma warning disable CS0649

    public readonly struct PathInfo
    {
        public readonly PathStatus Status;
        private readonly nuint pointCount, transitionCount;
        public readonly double Length, Cost, Duration;

        public int PointCount => (int)pointCount;
        public int TransitionCount => (int)transitionCount;
    }

    /// <summary>A step that the game performs: a link, a walker's drop or jump, or a change of medium.</summary>
    public readonly struct Transition
    {
        /// <summary>In a path, it leads from the point with this number to the next.</summary>
        public readonly int Point;
        /// <summary>In a trajectory, this is when it takes place.</summary>
        public readonly double Time;
        public readonly string Action, Link, FromMedium, ToMedium;
        public readonly Vec3 From, To;
        public readonly int ArcCount;

        internal unsafe Transition(in RawTransition raw)
        {
            (Point, Time, From, To, ArcCount) = ((int)raw.Point, raw.Time, raw.From, raw.To, (int)raw.ArcCount);
            (Action, Link) = (Utf8.Cached(raw.Action), Utf8.Cached(raw.Link));
            (FromMedium, ToMedium) = (Utf8.Cached(raw.FromMedium), Utf8.Cached(raw.ToMedium));
        }
    }

    public readonly struct RayHit
    {
        public readonly RayStop Stop;
        public readonly Vec3 Point;
        public readonly double Distance;
    }

    /// <summary>A place or an entity that a search found, and the length of the path to it.</summary>
    public readonly struct Place
    {
        public readonly Vec3 At;
        public readonly double Length, Cost;
        public readonly ulong Entity;
    }

    public readonly struct EntityState
    {
        public readonly ulong Id;
        public readonly Vec3 At;
        public readonly ulong Holder;
    }

    public readonly struct AgentState
    {
        public readonly Vec3 Position, Velocity, Facing;
        public readonly JourneyState State;
        public readonly PathStatus Status;
    }

    public readonly struct AgentEvent
    {
        public readonly ulong Agent;
        public readonly EventKind Kind;
    }

    public readonly struct NeedState
    {
        public readonly double Level, Weight;
        public readonly Outcome Outcome;
    }

    /// <summary>A need, a method or an action has started or ended. They count from 0, and -1 is none.</summary>
    public readonly struct NeedEvent
    {
        public readonly ulong Agent, Item;
        public readonly int Need, Method, Action;
        public readonly Outcome Outcome;
        public readonly string Reason;

        internal unsafe NeedEvent(in RawNeedEvent raw)
        {
            (Agent, Item, Need, Method, Action) = (raw.Agent, raw.Item, raw.Need, raw.Method, raw.Action);
            (Outcome, Reason) = (raw.Outcome, Utf8.Cached(raw.Reason));
        }
    }
}
