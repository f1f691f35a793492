using System;
using System.Linq;
using static LibNav.Tests.Expect;
using static LibNav.Tests.Sample;

namespace LibNav.Tests
{
    internal static class EditTests
    {
        public static void ObstaclesBlockAndAreSaved()
        {
            using var world = Open();
            using var query = world.CreateQuery();
            using var path = new NavPath();
            query.FindPath(West, East, path);
            That(!path.IsStale(query));
            var id = world.AddObstacle(Obstacle.Box(Middle, new Vec3(1, 1, 1)));
            That(path.IsStale(query) && IsBlocked(world));
            var saved = world.Save();
            world.MoveObstacle(id, Obstacle.Sphere(Bridge, 1));
            That(!IsBlocked(world));
            Equal(world.Restore(saved), 0);
            That(IsBlocked(world));
            world.RemoveObstacle(id);
            That(!IsBlocked(world));

            using var mesh = ObstacleMesh.Create(Wall(2));
            var wall = Obstacle.Default;
            (wall.Shape, wall.At) = (Shape.Mesh, Middle);
            world.AddObstacle(wall, mesh);
            That(IsBlocked(world));
        }

        public static void ABatchIsOneChangeOrNone()
        {
            using var world = Open();
            var revision = world.Revision;
            var ball = Obstacle.Sphere(Middle, 1);
            Throws<NavException>(() => world.Edit(edited =>
            {
                edited.AddObstacle(ball);
                edited.RemoveLink("no such link");
            }));
            Throws<TimeoutException>(() => world.Edit(edited =>
            {
                edited.AddObstacle(ball);
                throw new TimeoutException();
            }));
            That(world.Revision == revision && !IsBlocked(world));
            world.Edit(edited =>
            {
                edited.AddObstacle(ball);
                edited.AddObstacle(Obstacle.Sphere(Bridge, 1));
            });
            That(world.Revision == revision + 1 && IsBlocked(world));
        }

        public static void ModifiersAndLinksChangeRoutes()
        {
            using var world = Open();
            var modifier = Modifier.Default;
            (modifier.Volume, modifier.Cost) = (new Box(new(0, 6, -4), new(20, 12, 4)), 4);
            var id = world.AddModifier(modifier, area: "smoke");
            That(world.Search(West, East).Cost > 13);
            world.MoveModifier(id, new Box(Rock, Rock + new Vec3(1, 1, 1)));
            That(world.Search(West, East).Cost < 13);
            world.RemoveModifier(id);
            Throws<NavException>(() => world.RemoveModifier(id));

            var link = Link.Default;
            (link.From, link.To, link.OneWay) = (West, Vault, true);
            world.AddLink("portal", link, action: "teleport");
            Equal(world.Search(East, Vault).TransitionCount, 1);
            Equal(world.Search(Vault, East).Status, PathStatus.Unreachable);
            world.MoveLink("portal", Vault, West);
            Equal(world.Search(Vault, East).Status, PathStatus.Found);
            world.SetLink("portal", false);
            Equal(world.Search(Vault, East).Status, PathStatus.Unreachable);
            world.RemoveLink("portal");
            Fails(Result.UnknownName, "portal", () => world.SetLink("portal", true));
        }

        public static void PiecesBreak()
        {
            using var world = Open("foundry", "tug");
            Equal(world.Search(new(6, 5, 6), new(42, 5, 6)).Status, PathStatus.Unreachable);
            world.SetPiece("BreakableWall", false);
            Equal(world.Search(new(6, 5, 6), new(42, 5, 6)).Status, PathStatus.Found);
        }

        public static void EntitiesAreFoundAndReserved()
        {
            using var world = Open();
            using var query = world.CreateQuery();
            var given = new[] { new("a", true), new("b", 2.5), new("c", "größe"), Property.Json("d", "[1,2]") };
            var id = world.AddEntity(Middle, given, Obstacle.Sphere(default, 1));
            That(IsBlocked(world));
            var read = new Property[4];
            Equal(query.GetProperties(id, read), 4);
            That(read.SequenceEqual(given));

            world.MoveEntity(id, East);
            world.SetProperties(id, Chargers);
            var places = new Place[1];
            Equal(query.Nearest(West, Chargers, places), (PathStatus.Found, 1));
            Equal(places[0].Entity, id);

            That(world.TryReserve(id, 7) && !world.TryReserve(id, 8));
            Equal((query.GetEntity(id).At, query.GetEntity(id).Holder), (East, 7ul));
            Equal(query.GetEntities(new EntityState[8], Chargers, freeFor: 7), 6);
            Equal(query.GetEntities(default, Chargers, freeFor: 8), 5);
            That(world.TryUnreserve(id, 7) && world.TryReserve(id, 8));
            world.RemoveEntity(id);
            Equal(query.GetEntities(default, Chargers), 5);
        }

        private static bool IsBlocked(World world)
        {
            using var query = world.CreateQuery();
            return query.Raycast(West, East).Stop == RayStop.Geometry;
        }
    }
}
