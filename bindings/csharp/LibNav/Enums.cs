#nullable enable

namespace LibNav
{
    // Each enumeration has the values of its namesake in nav.h. A later library may add values at the end.

    public enum Result
    {
        Ok, InvalidArgument, UnknownName, FileMissing, Io, InvalidInput, Damaged, NewerFormat, Changed, Incompatible,
        NeedsCollision, LimitExceeded, OutOfMemory, Cancelled, InvalidHandle = 100, BufferTooSmall, OtherError,
    }

    public enum PathStatus
    {
        Found, Partial, Unreachable, StartBlocked, GoalBlocked, Outside, NotLoaded, OverBudget, SearchCancelled,
        Unflyable,
    }

    public enum Sight { Octree, Ray, Sphere }

    public enum RayStop { None, Geometry, Outside, NotLoaded }

    public enum Shape { Box, Sphere, Voxel, Capsule, Mesh }

    public enum ValueKind { Flag, Number, Text, Json }

    public enum JourneyState { Idle, Waiting, Moving, Acting, Arrived, Stuck, NoPath }

    public enum EventKind
    {
        StartedMoving, StoppedMoving, GoalSeen, GoalLost, GuidanceGained, GuidanceLost, Replanned, ActionPending,
        ActionCompleted, ActionCancelled, Arrived, Stuck, NoPath, Cancelled,
    }

    public enum Outcome { Untried, Running, Succeeded, Failed, Interrupted }

    public enum BoxKind { BlockedSpace, FreeSpace, SearchBoxes, Ground, Modifiers }
}
