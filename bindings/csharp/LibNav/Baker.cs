#nullable enable
using System;

namespace LibNav
{
    /// <summary>Bakes from triangles, for editors. Any thread may.</summary>
    public static class Baker
    {
        /// <summary>
        /// Bakes one sublevel, for <see cref="World.LoadChunk"/>. The triangles must include any neighbour's near its
        /// volumes. If there are seeds, free space that none of them reaches is dropped.
        /// </summary>
        public static unsafe (byte[] Chunk, byte[] Collision) Bake(string agent, Profile profile, string sublevel,
            ReadOnlySpan<Triangle> triangles, ReadOnlySpan<Box> volumes, ReadOnlySpan<Vec3> seeds = default,
            uint? threads = null)
        {
            using var scratch = new Scratch();
            fixed (Triangle* firstTriangle = &triangles.Start())
            fixed (Box* firstVolume = &volumes.Start())
            fixed (Vec3* firstSeed = &seeds.Start())
            {
                profile.Name = scratch.Text(agent);
                var options = RawBakeOptions.Default;
                options.Sublevel = scratch.Text(sublevel);
                options.Volumes = firstVolume;
                options.VolumeCount = (nuint)volumes.Length;
                options.Seeds = firstSeed;
                options.SeedCount = (nuint)seeds.Length;
                options.Threads = threads ?? options.Threads;
                Calls.Check(Native.nav_bake(profile, options, firstTriangle, (nuint)triangles.Length, out var chunk,
                    out var collision));
                return (Bytes.Take(chunk), Bytes.Take(collision));
            }
        }
    }
}
