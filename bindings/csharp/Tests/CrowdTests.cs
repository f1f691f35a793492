using System;
using System.Collections.Generic;
using System.Linq;
using static LibNav.Tests.Expect;
using static LibNav.Tests.Sample;

namespace LibNav.Tests
{
    internal static class CrowdTests
    {
        private const double Step = 1.0 / 30;

        public static void AnAgentTakesALinkAndArrives()
        {
            using var world = Open();
            using var crowd = world.CreateCrowd();
            using var courier = world.CreateFilter("courier");
            var agent = crowd.AddAgent(Quarters);
            crowd.Go(agent, Journey.Towards(Gantry), courier);
            var (events, seen) = (new AgentEvent[16], new List<EventKind>());
            for (var frame = 0; frame < 600; frame++)
            {
                crowd.Tick(Step);
                seen.AddRange(events.Take(crowd.GetEvents(events)).Where(e => e.Agent == agent).Select(e => e.Kind));
                if (crowd.GetState(agent).State == JourneyState.Acting)
                {
                    That(crowd.GetTransition(agent) is { Action: "slide", Link: "chute" });
                    crowd.Complete(agent);
                }
            }
            That(seen.Contains(EventKind.ActionCompleted) && seen.Contains(EventKind.Arrived));
            Near(crowd.GetState(agent).Position, Gantry, 0.5);
        }

        public static void ManyAgentsAreSteeredAndSaved()
        {
            using var world = Open();
            using var crowd = world.CreateCrowd();
            var agents = new[] { crowd.AddAgent(Bridge), crowd.AddAgent(Quarters) };
            var states = new AgentState[2];
            crowd.Place(agents, new[] { West, East });
            crowd.GetStates(agents, states);
            Equal((states[0].Position, states[1].Position), (West, East));
            Throws<ArgumentException>(() => crowd.GetStates(agents, new AgentState[1]));
            Throws<ArgumentException>(() => crowd.Place(agents, new Vec3[1]));

            crowd.SetSpeed(agents[0], 1);
            crowd.Go(agents, Journey.Towards(Bridge));
            for (var frame = 0; frame < 10; frame++)
                crowd.Tick(Step);
            crowd.GetStates(agents, states);
            That(states[0].Velocity.Length is > 0.5 and < 1.01 && states[1].Velocity.Length > 2);
            That(crowd.GetDebugRoutes(agents, new Line[64]) >= 2);

            var saved = crowd.Save();
            crowd.Join(agents[0], 1, new Vec3(1, 0, 0), turns: true);
            crowd.Stop(agents);
            Equal(crowd.GetState(agents[1]).State, JourneyState.Idle);
            crowd.Remove(agents[1]);
            Throws<NavException>(() => crowd.Join(agents[1], 1));
            crowd.Restore(saved);
            That(crowd.GetState(agents[1]).State == JourneyState.Moving);
            Equal(crowd.GetState(agents[1]).Position, states[1].Position);
        }

        public static void NeedsRunTheGamesActions()
        {
            using var world = Open();
            using var crowd = world.CreateCrowd();
            var hammer = new Hammer();
            using var needs = Needs.Create(crowd, new[] { NeedsFile }, new INeedAction[] { hammer });
            var agent = crowd.AddAgent(West);
            needs.Add(agent);
            var saved = needs.Save();
            GC.Collect();
            for (var frame = 0; frame < 10; frame++)
                needs.Tick(Step);
            Equal((hammer.Blows, hammer.Agent), (3, agent));
            var states = new NeedState[1];
            Equal(needs.GetStates(agent, states), 1);
            Equal((states[0].Level, states[0].Outcome), (0, Outcome.Succeeded));

            needs.Restore(saved);
            needs.Tick(Step);
            needs.Interrupt(agent);
            Equal(hammer.Cancels, 1);

            hammer.Breaks = true;
            Throws<TimeoutException>(() => needs.Tick(Step));
            var events = new NeedEvent[16];
            That(events.Take(needs.GetEvents(events)).Any(e => e is { Action: 1, Outcome: Outcome.Failed }));
            needs.SetLevel(agent, "work", 5);
            needs.GetStates(agent, states);
            Equal(states[0].Level, 5);
            needs.Remove(agent);
            Throws<NavException>(() => needs.Interrupt(agent));
            Fails(Result.InvalidInput, "hammer", () => Needs.Create(crowd, new[] { NeedsFile }));
        }

        public static void DisposingOfNeedsCancelsTheirActions()
        {
            using var world = Open();
            using var crowd = world.CreateCrowd();
            var hammer = new Hammer();
            using (var needs = Needs.Create(crowd, new[] { NeedsFile }, new INeedAction[] { hammer }))
            {
                needs.Add(crowd.AddAgent(West));
                needs.Tick(Step);
            }
            Equal((hammer.Blows, hammer.Cancels), (1, 1));
        }

        public static void AWarmFrameMakesNoGarbage()
        {
            using var world = Open();
            using var crowd = world.CreateCrowd();
            using var query = world.CreateQuery();
            using var path = new NavPath();
            using var courier = world.CreateFilter("courier");
            var hammer = new Hammer();
            using var needs = Needs.Create(crowd, new[] { NeedsFile }, new INeedAction[] { hammer });
            var agents = new[] { crowd.AddAgent(West), crowd.AddAgent(East) };
            needs.Add(agents[1]);
            var target = world.AddEntity(Middle, Chargers);
            var ball = world.AddObstacle(Obstacle.Sphere(Rock, 1));
            var (transitions, properties, needEvents) = (new Transition[4], new Property[4], new NeedEvent[16]);
            Action<World> edits = edited =>
            {
                edited.MoveEntity(target, Middle + new Vec3(0, 0, hammer.Blows % 3));
                edited.MoveObstacle(ball, Obstacle.Sphere(Rock, 1 + hammer.Blows % 2));
                edited.SetLink("chute", true);
            };

            void Frames()
            {
                Span<AgentState> states = stackalloc AgentState[2];
                Span<AgentEvent> events = stackalloc AgentEvent[16];
                Span<Vec3> points = stackalloc Vec3[2];
                Span<Place> places = stackalloc Place[2];
                Span<Line> lines = stackalloc Line[16];
                for (var frame = 0; frame < 50; frame++)
                {
                    world.Edit(edits);
                    needs.SetLevel(agents[1], "work", 100);
                    needs.Tick(Step);
                    needs.GetEvents(needEvents);
                    crowd.Go(agents[0], Journey.Following(target), courier);
                    crowd.Tick(Step);
                    crowd.GetStates(agents, states);
                    crowd.Place(agents[0], states[0].Position);
                    crowd.GetEvents(events);
                    crowd.GetDebugRoutes(agents, lines);
                    query.FindPath(Quarters, Gantry, path, courier);
                    path.GetPoints(points);
                    path.GetTransitions(transitions);
                    query.Raycast(West, East);
                    query.RandomPoints(points, 1, West, 3);
                    query.Nearest(West, Chargers, places);
                    query.GetProperties(target, properties);
                }
            }

            Frames();
            Equal(BytesAllocatedBy(Frames), 0);
            That(hammer.Blows > 50 && transitions[0].Action == "slide" && properties[0].Text == "charger");
            // This shows that the runtime's counter sees even a small allocation.
            That(BytesAllocatedBy(() => GC.KeepAlive(new byte[8])) > 0);
        }

        private static long BytesAllocatedBy(Action action)
        {
            var before = GC.GetAllocatedBytesForCurrentThread();
            action();
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        private sealed class Hammer : INeedAction
        {
            public int Blows, Cancels;
            public ulong Agent;
            public bool Breaks;

            public string Name => "hammer";

            public Outcome Tick(ActionCall action)
            {
                if (Breaks)
                    throw new TimeoutException();
                That(action.Item != 0 && action.ParameterCount == 1 && action.GetParameter(0).Name == "blows");
                Agent = action.Agent;
                return ++Blows % action.GetParameter(0).Number == 0 ? Outcome.Succeeded : Outcome.Running;
            }

            public void Cancel(ActionCall action) => Cancels++;
        }
    }
}
