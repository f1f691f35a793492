#nullable enable
using System;
using static LibNav.Calls;
using static LibNav.Native;

namespace LibNav
{
    /// <summary>
    /// Decides what the agents of a crowd do. Use it and its crowd from one thread at a time. It lives until it is
    /// disposed of. An action that throws has failed, and the call that ran it throws the same exception.
    /// </summary>
    public sealed unsafe class Needs : NavHandle
    {
        private readonly ActionHost actions;

        private Needs(IntPtr id, ActionHost actions) : base(id)
        {
            this.actions = actions;
            // Releasing the needs changes their crowd, so the finalizer's thread must never do it.
            actions.Hold(this);
        }

        /// <summary>An agent reserves entities as the holder with its id plus <paramref name="holderBase"/>.</summary>
        public static Needs Create(Crowd crowd, ReadOnlySpan<string> files, ReadOnlySpan<INeedAction> actions = default,
            ulong? seed = null, ulong? workPerTick = null, ulong? holderBase = null)
        {
            using var scratch = new Scratch();
            var host = new ActionHost();
            try
            {
                var options = RawNeedsOptions.Default;
                options.Files = scratch.Texts(files);
                options.FileCount = (nuint)files.Length;
                options.Actions = scratch.Allocate<RawActionType>(actions.Length);
                options.ActionCount = (nuint)actions.Length;
                for (var i = 0; i < actions.Length; i++)
                    options.Actions[i] = host.Register(scratch.Text(actions.At(i).Name), actions.At(i));
                options.Seed = seed ?? options.Seed;
                options.WorkPerTick = workPerTick ?? options.WorkPerTick;
                options.HolderBase = holderBase ?? options.HolderBase;
                Check(nav_needs_create(crowd, options, out var id));
                return new Needs(id, host);
            }
            catch
            {
                host.Free();
                throw;
            }
        }

        /// <summary>Gives an agent of the crowd the needs of the file with this number.</summary>
        public void Add(ulong agent, int file = 0, Filter? filter = null) =>
            actions.Check(nav_needs_add(this, agent, checked((nuint)file), filter ?? Filter.None));

        public void Remove(ulong agent) => actions.Check(nav_needs_remove(this, agent));

        public void Interrupt(ulong agent) => actions.Check(nav_needs_interrupt(this, agent));

        public void SetLevel(ulong agent, string need, double level)
        {
            using var scratch = new Scratch();
            actions.Check(nav_needs_set_level(this, agent, scratch.Text(need), level));
        }

        /// <summary>Call this before the crowd's tick.</summary>
        public void Tick(double seconds) => actions.Check(nav_needs_tick(this, seconds));

        /// <returns>The number of the agent's needs, which may be more than fits.</returns>
        public int GetStates(ulong agent, Span<NeedState> states)
        {
            fixed (NeedState* start = states)
                return Listed(nav_needs_states(this, agent, start, (nuint)states.Length, out var count), count);
        }

        /// <returns>The number of events, which may be more than fits.</returns>
        public int GetEvents(Span<NeedEvent> events)
        {
            using var scratch = new Scratch();
            var raw = scratch.Allocate<RawNeedEvent>(events.Length);
            var total = Listed(nav_needs_events(this, raw, (nuint)events.Length, out var count), count);
            for (var i = 0; i < Math.Min(total, events.Length); i++)
                events[i] = new NeedEvent(raw[i]);
            return total;
        }

        /// <summary>The game saves the progress of its own actions.</summary>
        public byte[] Save()
        {
            Check(nav_needs_save(this, out var saved));
            return Bytes.Take(saved);
        }

        /// <summary>Restore the world and the crowd first.</summary>
        public void Restore(ReadOnlySpan<byte> saved)
        {
            fixed (byte* start = &saved.Start())
                actions.Check(nav_needs_restore(this, start, (nuint)saved.Length));
        }

        protected override bool ReleaseHandle()
        {
            // The release cancels running actions, so they are freed after it.
            var released = base.ReleaseHandle();
            actions.Free();
            return released;
        }
    }
}
