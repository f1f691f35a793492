#nullable enable
using System;
using static LibNav.Calls;
using static LibNav.Native;

namespace LibNav
{
    /// <summary>
    /// Moves agents, on one thread at a time. A call that lists into a span returns the list's whole length, which
    /// may be more than fits.
    /// </summary>
    public sealed unsafe class Crowd : NavHandle
    {
        internal Crowd(IntPtr id) : base(id) { }

        /// <summary>Adds an agent of a profile, by default the world's first, and gives its id.</summary>
        public ulong Add(AgentOptions agent, string? profile = null)
        {
            using var scratch = new Scratch();
            agent.Profile = scratch.Text(profile);
            Check(nav_crowd_add(this, agent, out var id));
            return id;
        }

        public void Remove(ulong agent) => Check(nav_crowd_remove(this, agent));

        public void SetSpeed(ulong agent, double speed) => Check(nav_crowd_set_speed(this, agent, speed));

        /// <summary>Puts an agent in a group, at an offset that may turn with the group. Group 0 is none.</summary>
        public void Join(ulong agent, ulong group, Vec3 offset = default, bool turns = false) =>
            Check(nav_crowd_join(this, agent, group, offset, Flag(turns)));

        /// <summary>A game may call this in every frame.</summary>
        public void Go(ReadOnlySpan<ulong> agents, Journey journey, Filter? filter = null)
        {
            journey.Filter = filter?.Id ?? default;
            fixed (ulong* ids = &agents.Start())
                Check(nav_crowd_go(this, ids, (nuint)agents.Length, journey));
            GC.KeepAlive(filter);
        }

        public void Go(ulong agent, Journey journey, Filter? filter = null) =>
            Go(new ReadOnlySpan<ulong>(&agent, 1), journey, filter);

        public void Stop(ReadOnlySpan<ulong> agents)
        {
            fixed (ulong* ids = &agents.Start())
                Check(nav_crowd_stop(this, ids, (nuint)agents.Length));
        }

        public void Stop(ulong agent) => Check(nav_crowd_stop(this, &agent, 1));

        /// <summary>Tells the crowd where the game's own physics has put the agents.</summary>
        public void Place(ReadOnlySpan<ulong> agents, ReadOnlySpan<Vec3> positions)
        {
            if (positions.Length < agents.Length)
                throw new ArgumentException("There must be a position for each agent.", nameof(positions));
            fixed (ulong* ids = &agents.Start())
            fixed (Vec3* start = &positions.Start())
                Check(nav_crowd_place(this, ids, (nuint)agents.Length, start));
        }

        public void Place(ulong agent, Vec3 position) => Check(nav_crowd_place(this, &agent, 1, &position));

        public void GetStates(ReadOnlySpan<ulong> agents, Span<AgentState> states)
        {
            if (states.Length < agents.Length)
                throw new ArgumentException("There must be room for each agent's state.", nameof(states));
            fixed (ulong* ids = &agents.Start())
            fixed (AgentState* start = states)
                Check(nav_crowd_states(this, ids, (nuint)agents.Length, start));
        }

        public AgentState GetState(ulong agent)
        {
            AgentState state;
            Check(nav_crowd_states(this, &agent, 1, &state));
            return state;
        }

        public void Tick(double seconds) => Check(nav_crowd_tick(this, seconds));

        /// <summary>Gives the events of the last tick, and of the calls before it.</summary>
        public int GetEvents(Span<AgentEvent> events)
        {
            fixed (AgentEvent* start = events)
                return Listed(nav_crowd_events(this, start, (nuint)events.Length, out var count), count);
        }

        /// <summary>Gives what an Acting agent waits for, and as much of the arc of a drop or a jump as fits.</summary>
        public Transition GetTransition(ulong agent, Span<Vec3> arc = default)
        {
            Check(nav_crowd_transition(this, agent, out var raw));
            raw.CopyArc(arc);
            var transition = new Transition(raw);
            GC.KeepAlive(this);
            return transition;
        }

        /// <summary>The medium that the agent is in, such as "ground".</summary>
        public string GetMedium(ulong agent)
        {
            Check(nav_crowd_medium(this, agent, out var medium));
            return Utf8.Cached(medium);
        }

        /// <summary>Tells the crowd that the game has performed the agent's transition.</summary>
        public void Complete(ulong agent) => Check(nav_crowd_complete(this, agent));

        /// <summary>Save the world with it, with no change between the two.</summary>
        public byte[] Save()
        {
            Check(nav_crowd_save(this, out var saved));
            return Bytes.Take(saved);
        }

        /// <summary>Restore the world first.</summary>
        public void Restore(ReadOnlySpan<byte> saved)
        {
            fixed (byte* start = &saved.Start())
                Check(nav_crowd_restore(this, start, (nuint)saved.Length));
        }

        /// <summary>Gives the lines from each of these agents through its remaining waypoints.</summary>
        public int GetDebugRoutes(ReadOnlySpan<ulong> agents, Span<Line> lines)
        {
            fixed (ulong* ids = &agents.Start())
            fixed (Line* start = lines)
            {
                var result = nav_debug_routes(this, ids, (nuint)agents.Length, start, (nuint)lines.Length,
                    out var count);
                return Listed(result, count);
            }
        }
    }
}
