#nullable enable
using System;

namespace LibNav
{
    // These are the structs of nav.h that are mostly pointers. The library fills in some of their fields.
#pragma warning disable CS0649

    internal unsafe struct RawOpenOptions
    {
        public static readonly RawOpenOptions Default = Calls.Defaults<RawOpenOptions>(Native.nav_default_open_options);
        public nuint Size;
        public byte** Agents;
        public nuint AgentCount;
        public byte* LoadSet;
        public byte LoadAll, Collision;
        public ulong CollisionCache;
    }

    internal struct RawFileSource
    {
        public nuint Size;
        public IntPtr User, Open, Read, Close, Release;
    }

    internal unsafe struct RawBakeOptions
    {
        public static readonly RawBakeOptions Default = Calls.Defaults<RawBakeOptions>(Native.nav_default_bake_options);
        public nuint Size;
        public byte* Sublevel;
        public Box* Volumes;
        public nuint VolumeCount;
        public Vec3* Seeds;
        public nuint SeedCount;
        public uint Threads;
    }

    internal unsafe struct RawTransition
    {
        public nuint Point;
        public double Time;
        public byte* Action, Link, FromMedium, ToMedium;
        public Vec3 From, To;
        public Vec3* Arc;
        public nuint ArcCount;

        public readonly int CopyArc(Span<Vec3> points)
        {
            new ReadOnlySpan<Vec3>(Arc, Math.Min((int)ArcCount, points.Length)).CopyTo(points);
            return (int)ArcCount;
        }
    }

    internal unsafe struct RawRandomOptions
    {
        public static readonly RawRandomOptions Default =
            Calls.Defaults<RawRandomOptions>(Native.nav_default_random_options);
        public nuint Size;
        public ulong Seed;
        public Vec3* From;
        public double Radius;
        public byte Reachable;
    }

    internal unsafe struct RawPickOptions
    {
        public static readonly RawPickOptions Default = Calls.Defaults<RawPickOptions>(Native.nav_default_pick_options);
        public nuint Size;
        public double Within;
        public Vec3* HiddenFrom;
        public nuint HiddenFromCount;
        public Vec3* VisibleFrom;
        public nuint VisibleFromCount;
        public double Spacing;
    }

    internal unsafe struct RawProperty
    {
        public byte* Name;
        public ValueKind Kind;
        public double Number;
        public byte* Text;
    }

    internal unsafe struct RawEntity
    {
        public static readonly RawEntity Default = Calls.Defaults<RawEntity>(Native.nav_default_entity);
        public nuint Size;
        public Vec3 At;
        public RawProperty* Properties;
        public nuint PropertyCount;
        public Obstacle* Obstacle;
        public byte* Sublevel;
    }

    internal unsafe struct RawEntityFilter
    {
        public static readonly RawEntityFilter Default =
            Calls.Defaults<RawEntityFilter>(Native.nav_default_entity_filter);
        public nuint Size;
        public RawProperty* Where;
        public nuint WhereCount;
        public byte SkipReserved;
        public ulong Holder;
    }

    internal unsafe struct RawActionCall
    {
        public ulong Agent, Item;
        public double Seconds;
        public RawProperty* Parameters;
        public nuint ParameterCount;
    }

    internal unsafe struct RawActionType
    {
        public byte* Name;
        public IntPtr User, Tick, Cancel;
    }

    internal unsafe struct RawNeedsOptions
    {
        public static readonly RawNeedsOptions Default =
            Calls.Defaults<RawNeedsOptions>(Native.nav_default_needs_options);
        public nuint Size;
        public byte** Files;
        public nuint FileCount;
        public RawActionType* Actions;
        public nuint ActionCount;
        public ulong Seed, WorkPerTick, HolderBase;
    }

    internal unsafe struct RawNeedEvent
    {
        public ulong Agent, Item;
        public int Need, Method, Action;
        public Outcome Outcome;
        public byte* Reason;
    }
}
