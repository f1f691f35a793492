using System;
using System.Linq;
using static LibNav.Tests.Expect;
using static LibNav.Tests.Sample;

namespace LibNav.Tests
{
    internal static class QueryTests
    {
        public static void FindsPathsAndTrajectories()
        {
            using var world = Open();
            using var query = world.CreateQuery();
            using var path = new NavPath();
            var info = query.FindPath(Bridge, Rock, path);
            Equal(info.Status, PathStatus.Found);
            var points = new Vec3[info.PointCount];
            Equal(path.GetPoints(points.AsSpan(0, 1)), info.PointCount);
            Equal((points[0], points[1]), (Bridge, default));
            path.GetPoints(points);
            That(Math.Abs(points.Zip(points.Skip(1), (a, b) => (a - b).Length).Sum() - info.Length) < 1e-6);
            Near(path.PositionAt(info.Length), Rock, 1e-6);

            var flight = FlightOptions.Default;
            (flight.Speed, flight.Acceleration) = (4, 8);
            info = query.FindTrajectory(West, East, flight, path);
            That(info is { Status: PathStatus.Found, Duration: > 3 and < 6 });
            var (position, velocity) = path.MotionAt(info.Duration / 2);
            Near(position, Middle, 1);
            Near(velocity, new Vec3(4, 0, 0), 0.5);
        }

        public static void FiltersChangeSearches()
        {
            using var world = Open();
            using var filter = world.CreateFilter();
            Equal(world.Search(Bridge, Pool, filter).Status, PathStatus.Unreachable);
            filter.SetList("abilities", "swim");
            var dive = world.Search(Bridge, Pool, filter);
            Equal(dive.Status, PathStatus.Found);
            filter.SetMediumCost("water", 9);
            That(world.Search(Bridge, Pool, filter).Cost > dive.Cost);
            filter.Set("smooth", 8);
            That(world.Search(Bridge, Rock, filter).PointCount > world.Search(Bridge, Rock).PointCount);
            filter.Set("partial", true);
            Equal(world.Search(Bridge, Vault, filter).Status, PathStatus.Partial);
            filter.Set("hierarchy", "never");
            That(Throws<NavException>(() => filter.Set("hierarchy", "seldom")).Message.Length > 0);
            filter.SetAltitude(12, 15);
            That(world.Search(new(-10, 8, 0), new(24, 8, 0), filter).Length > 35);
        }

        public static void PathsHaveTransitionsAndArcs()
        {
            using var world = Open("outpost", "guard");
            using var query = world.CreateQuery();
            using var path = new NavPath();
            var transitions = new Transition[query.FindPath(Yard, Tower, path).TransitionCount];
            Equal(path.GetTransitions(transitions), transitions.Length);
            var index = Array.FindIndex(transitions, transition => transition.Action == "jump");
            var jump = transitions[index];
            Equal((jump.FromMedium, jump.ToMedium), ("ground", "ground"));
            var arc = new Vec3[jump.ArcCount];
            Equal(path.GetArc(index, arc), arc.Length);
            Near(arc[0], jump.From, 0.5);
            Near(arc[^1], jump.To, 0.5);
            Throws<ArgumentOutOfRangeException>(() => path.GetArc(transitions.Length, arc));
        }

        public static void AnswersQuestionsAboutSpace()
        {
            using var world = Open();
            using var query = world.CreateQuery();
            Equal(query.Raycast(West, East).Stop, RayStop.None);
            var floor = query.Raycast(Middle, new Vec3(10, -1, 0), Sight.Ray);
            That(floor is { Stop: RayStop.Geometry, Distance: > 7 and < 9 });
            Equal(query.Project(new Vec3(10, 0.1, 0), 3, out var projected), PathStatus.Found);
            That(projected.Y is >= 0.25 and < 2);

            var statuses = new PathStatus[2];
            query.Reachable(Bridge, new[] { Vault, Rock }, statuses);
            Equal((statuses[0], statuses[1]), (PathStatus.Unreachable, PathStatus.Found));
            Throws<ArgumentException>(() => query.Reachable(Bridge, new Vec3[3], statuses));

            var points = new Vec3[8];
            Equal(query.RandomPoints(points, seed: 1, around: Middle, radius: 3, reachable: true), PathStatus.Found);
            That(points.Distinct().Count() == 8 && points.All(point => (point - Middle).Length <= 3));

            var places = new Place[2];
            Equal(query.Pick(Middle, 60, places, hiddenFrom: new[] { East }), (PathStatus.Found, 2));
            Equal(query.Raycast(East, places[0].At, Sight.Ray).Stop, RayStop.Geometry);
        }

        public static void GivesShapesToDraw()
        {
            using var world = Open();
            using var query = world.CreateQuery();
            var boxes = new Box[query.GetDebugBoxes(BoxKind.Modifiers, default)];
            query.GetDebugBoxes(BoxKind.Modifiers, boxes);
            That(boxes.Any(box => box.Max == new Vec3(24, 6, 4)));
            var all = query.GetDebugBoxes(BoxKind.FreeSpace, default);
            var few = query.GetDebugBoxes(BoxKind.FreeSpace, default, within: new Box(new(4, 4, -2), East));
            That(few > 0 && few < all && query.GetDebugBoxes(BoxKind.FreeSpace, default, layer: 2) < all);
            var lines = new Line[4];
            Equal(query.GetDebugLinks(lines), 1);
            That(lines[0].From.X < lines[0].To.X);
        }
    }
}
