using System;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading;
using static LibNav.Tests.Expect;
using static LibNav.Tests.Sample;

namespace LibNav.Tests
{
    internal static class WorldTests
    {
        public static void SublevelsStream()
        {
            That(Version.TryParse(World.LibraryVersion, out _));
            using var world = World.Open(Folder(), new OpenOptions { Agents = new[] { "drone" }, LoadAll = false });
            Equal(world.Search(West, East).Status, PathStatus.NotLoaded);
            var revision = world.Revision;
            world.Load("hangar", "habitat");
            That(world.Revision > revision);
            Equal(world.Search(Bridge, East).Status, PathStatus.Found);
            world.Unload("habitat");
            Equal(world.Search(Bridge, East).Status, PathStatus.NotLoaded);
        }

        public static void ErrorsCarryTheLibrarysMessage()
        {
            Fails(Result.FileMissing, "nöwhere", () => Open("nöwhere"));
            using var world = Open();
            Fails(Result.UnknownName, "cellar", () => world.Load("cellar"));
            Fails(Result.InvalidArgument, "size", () => world.AddObstacle(default));
            Fails(Result.InvalidArgument, "its Default", () => world.CreateCrowd(new CrowdOptions { Solid = true }));
            Throws<NavException>(() => world.Restore(new byte[] { 1, 2, 3 }));
            Throws<ArgumentException>(() => world.Load("hangar\0more"));

            using var bare = World.Open(Folder(), new OpenOptions { Agents = new[] { "drone" }, Collision = false });
            using var query = bare.CreateQuery();
            Fails(Result.NeedsCollision, "collision", () => query.Raycast(West, East, Sight.Ray));
        }

        public static void DisposedHandlesThrow()
        {
            var world = Open();
            var filter = world.CreateFilter();
            var mesh = ObstacleMesh.Create(Wall(1));
            using var crowd = world.CreateCrowd();
            using var query = world.CreateQuery();
            using var path = new NavPath();
            mesh.Dispose();
            Throws<ObjectDisposedException>(() => world.AddObstacle(Obstacle.Default, mesh));
            filter.Dispose();
            world.Dispose();
            world.Dispose();
            Throws<ObjectDisposedException>(() => world.Save());
            Throws<ObjectDisposedException>(() => query.FindPath(West, East, path, filter));
            Throws<ObjectDisposedException>(() => crowd.Go(crowd.AddAgent(West), Journey.Towards(East), filter));
            Equal(query.FindPath(West, East, path).Status, PathStatus.Found);
        }

        public static void OpensThroughCallbacks()
        {
            var (opened, source) = UseAndDisposeOfStreamedWorld();
            That(opened > 3);
            Equal(ShortReads.StillOpen, 0);
            // Mono scans stacks conservatively, so it may keep the source.
            GC.Collect();
            That(!source.IsAlive || Type.GetType("Mono.Runtime") != null);
        }

        public static void FailuresOfCallbacksBecomeErrors()
        {
            Fails(Result.FileMissing, "world.navindex", () => World.Open(_ => null));
            Fails(Result.FileMissing, "world.navindex", () => World.Open(_ => throw new FileNotFoundException()));
            var cause = new UnauthorizedAccessException();
            var error = Throws<NavException>(() => World.Open(_ => throw cause));
            Equal(error.Result, Result.Io);
            Equal(error.InnerException, cause);
            That(error.Message.EndsWith(cause.Message, StringComparison.Ordinal), error.Message);
        }

        public static void BakesFromTriangles()
        {
            var profile = Profile.Default;
            profile.Radius = 0.25;
            var volumes = new[] { new Box(new(-8, -8, -8), new(8, 8, 8)) };
            var (left, right) = (new Vec3(-4, 0, 0), new Vec3(4, 0, 0));
            using var world = World.Create("bee", profile);

            var (chunk, collision) = Baker.Bake("bee", profile, "room", Wall(3), volumes, threads: 1);
            world.LoadChunk(chunk, collision);
            That(world.Search(left, right) is { Status: PathStatus.Found, Length: > 10 and < 14 });
            using var query = world.CreateQuery("bee");
            Near(query.Raycast(left, right, Sight.Ray).Point, default, 0.01);

            // A seed outside a closed shape drops the space within it.
            Vec3 a = new(5, 5, 5), b = new(5, -5, -5), c = new(-5, 5, -5), d = new(-5, -5, 5), outside = new(7, 0, 0);
            var shell = new Triangle[] { new(a, b, c), new(a, b, d), new(a, c, d), new(b, c, d) };
            world.LoadChunk(Baker.Bake("bee", profile, "room", shell, volumes).Chunk);
            Equal(world.Search(outside, default).Status, PathStatus.Unreachable);
            world.LoadChunk(Baker.Bake("bee", profile, "room", shell, volumes, new[] { outside }).Chunk);
            Equal(world.Search(outside, default).Status, PathStatus.GoalBlocked);
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private static (int Opened, WeakReference Source) UseAndDisposeOfStreamedWorld()
        {
            var opened = 0;
            Func<string, Stream?> source = name =>
            {
                Interlocked.Increment(ref opened);
                GC.Collect();
                return new ShortReads(File.ReadAllBytes(Path.Combine(Folder(), name)));
            };
            using var world = World.Open(source, new OpenOptions { Agents = new[] { "drone" } });
            using var plain = Open();
            Equal(world.Search(Bridge, Rock).Length, plain.Search(Bridge, Rock).Length);
            That(ParallelEnumerable.Range(0, 4).All(_ =>
            {
                using var query = world.CreateQuery();
                return query.Raycast(Bridge, Vault, Sight.Ray).Stop == RayStop.Geometry;
            }));
            return (opened, new WeakReference(source));
        }

        /// <summary>Gives fewer bytes than were asked for, as any stream may.</summary>
        private sealed class ShortReads : MemoryStream
        {
            public static int StillOpen;

            public ShortReads(byte[] bytes) : base(bytes) => Interlocked.Increment(ref StillOpen);

            public override int Read(byte[] buffer, int offset, int count) =>
                base.Read(buffer, offset, Math.Min(count, 99));

            protected override void Dispose(bool disposing)
            {
                Interlocked.Decrement(ref StillOpen);
                base.Dispose(disposing);
            }
        }
    }
}
