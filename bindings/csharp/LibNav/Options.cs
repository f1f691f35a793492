#nullable enable
using System;

namespace LibNav
{
    // Each struct here has the layout of its namesake in nav.h, which describes the members. Start from Default.
    // Flags are stored as bytes, because a bool field would make the runtime copy the struct to another layout.
#pragma warning disable CS0649

    /// <summary>The body that a level is baked for. One with a height walks.</summary>
    public unsafe struct Profile
    {
        public static readonly Profile Default = Calls.Defaults<Profile>(Native.nav_default_profile);
        internal nuint Size;
        internal byte* Name;
        public double Radius, Clearance, VoxelSize, Height, Step, Slope, Drop, Jump;
        private byte flies, swims, zUp;

        public bool Flies { readonly get => flies != 0; set => flies = Calls.Flag(value); }
        public bool Swims { readonly get => swims != 0; set => swims = Calls.Flag(value); }
        public bool ZUp { readonly get => zUp != 0; set => zUp = Calls.Flag(value); }
    }

    /// <summary>A body hovers, unless it has a least speed. The climb is in degrees.</summary>
    public struct FlightOptions
    {
        public static readonly FlightOptions Default = Calls.Defaults<FlightOptions>(Native.nav_default_flight_options);
        internal nuint Size;
        public double Speed, Acceleration, MinSpeed, TurnRadius, Climb;
        public Vec3 Velocity;
        public ulong FlightBudget;
    }

    public struct Obstacle
    {
        public static readonly Obstacle Default = Calls.Defaults<Obstacle>(Native.nav_default_obstacle);
        internal nuint Size;
        public Shape Shape;
        public Vec3 At, HalfSize;
        public Rotation Rotation;
        public double Radius;
        public Vec3 End;
        internal IntPtr Mesh;
        public Vec3 Scale;

        public static Obstacle Box(Vec3 centre, Vec3 halfSize)
        {
            var box = Default;
            (box.Shape, box.At, box.HalfSize) = (Shape.Box, centre, halfSize);
            return box;
        }

        public static Obstacle Sphere(Vec3 centre, double radius)
        {
            var sphere = Default;
            (sphere.Shape, sphere.At, sphere.Radius) = (Shape.Sphere, centre, radius);
            return sphere;
        }
    }

    public unsafe struct Modifier
    {
        public static readonly Modifier Default = Calls.Defaults<Modifier>(Native.nav_default_modifier);
        internal nuint Size;
        public Box Volume;
        public double Cost;
        internal byte* Area, Medium;
        private byte wholeBody;

        public bool WholeBody { readonly get => wholeBody != 0; set => wholeBody = Calls.Flag(value); }
    }

    /// <summary>A negative cost means the distance between the ends.</summary>
    public unsafe struct Link
    {
        public static readonly Link Default = Calls.Defaults<Link>(Native.nav_default_link);
        internal nuint Size;
        internal byte* Name;
        public Vec3 From, To;
        internal byte* Action, Ability;
        public double Cost;
        private byte oneWay, enabled;

        public bool OneWay { readonly get => oneWay != 0; set => oneWay = Calls.Flag(value); }
        public bool Enabled { readonly get => enabled != 0; set => enabled = Calls.Flag(value); }
    }

    public struct CrowdOptions
    {
        public static readonly CrowdOptions Default = Calls.Defaults<CrowdOptions>(Native.nav_default_crowd_options);
        internal nuint Size;
        private byte solid;
        public ulong WorkPerTick;
        public nuint Leases;
        public double Patience;
        public uint Tries;
        public double Spacing, Separation, Avoidance, Alignment, Cohesion;

        public bool Solid { readonly get => solid != 0; set => solid = Calls.Flag(value); }
    }

    /// <summary>This is LibnavAgent in nav.h.</summary>
    public unsafe struct AgentOptions
    {
        public static readonly AgentOptions Default = Calls.Defaults<AgentOptions>(Native.nav_default_agent);
        internal nuint Size;
        public Vec3 Position;
        internal byte* Profile;
        public double Speed, Acceleration, MinSpeed, TurnRadius, Climb;
        public Vec3 Heading;
        public int Priority;
        private byte avoids, external;

        public bool Avoids { readonly get => avoids != 0; set => avoids = Calls.Flag(value); }
        public bool External { readonly get => external != 0; set => external = Calls.Flag(value); }
    }

    /// <summary>With an entity, <see cref="To"/> is an offset from that.</summary>
    public struct Journey
    {
        public static readonly Journey Default = Calls.Defaults<Journey>(Native.nav_default_journey);
        internal nuint Size;
        public Vec3 To;
        public ulong Entity;
        public double ArrivalDistance;
        private byte flowField, keepsFollowing;
        internal IntPtr Filter;

        public bool FlowField { readonly get => flowField != 0; set => flowField = Calls.Flag(value); }
        public bool KeepsFollowing { readonly get => keepsFollowing != 0; set => keepsFollowing = Calls.Flag(value); }

        public static Journey Towards(Vec3 goal)
        {
            var journey = Default;
            journey.To = goal;
            return journey;
        }

        /// <summary>The agent sets off again whenever the entity has moved away.</summary>
        public static Journey Following(ulong entity)
        {
            var journey = Default;
            journey.Entity = entity;
            journey.KeepsFollowing = true;
            return journey;
        }
    }
}
