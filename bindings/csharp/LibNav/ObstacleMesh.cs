#nullable enable
using System;

namespace LibNav
{
    /// <summary>Triangles that any number of obstacles share. Any threads may use it at once.</summary>
    public sealed class ObstacleMesh : NavHandle
    {
        private ObstacleMesh(IntPtr id) : base(id) { }

        public static unsafe ObstacleMesh Create(ReadOnlySpan<Triangle> triangles)
        {
            fixed (Triangle* start = &triangles.Start())
            {
                Calls.Check(Native.nav_mesh_create(start, (nuint)triangles.Length, out var id));
                return new ObstacleMesh(id);
            }
        }
    }
}
