#nullable enable
using System;

namespace LibNav
{
    /// <summary>A point or a direction, in the level's own units.</summary>
    public struct Vec3 : IEquatable<Vec3>
    {
        public double X, Y, Z;

        public Vec3(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        public readonly double Length => Math.Sqrt(X * X + Y * Y + Z * Z);

        public static Vec3 operator +(Vec3 a, Vec3 b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        public static Vec3 operator -(Vec3 a, Vec3 b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
        public static Vec3 operator *(Vec3 a, double factor) => new(a.X * factor, a.Y * factor, a.Z * factor);
        public static bool operator ==(Vec3 a, Vec3 b) => a.Equals(b);
        public static bool operator !=(Vec3 a, Vec3 b) => !a.Equals(b);

        public readonly bool Equals(Vec3 other) => X.Equals(other.X) && Y.Equals(other.Y) && Z.Equals(other.Z);
        public override readonly bool Equals(object? obj) => obj is Vec3 other && Equals(other);
        public override readonly int GetHashCode() => HashCode.Combine(X, Y, Z);
        public override readonly string ToString() => FormattableString.Invariant($"{X},{Y},{Z}");
    }

    /// <summary>A unit quaternion.</summary>
    public struct Rotation
    {
        public double X, Y, Z, W;

        public Rotation(double x, double y, double z, double w) => (X, Y, Z, W) = (x, y, z, w);
    }

    public struct Box
    {
        public Vec3 Min, Max;

        public Box(Vec3 min, Vec3 max) => (Min, Max) = (min, max);
    }

    public struct Triangle
    {
        public Vec3 A, B, C;

        public Triangle(Vec3 a, Vec3 b, Vec3 c) => (A, B, C) = (a, b, c);
    }

    public struct Line
    {
        public Vec3 From, To;
    }
}
