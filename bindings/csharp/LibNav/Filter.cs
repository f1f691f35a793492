#nullable enable
using System;
using static LibNav.Calls;
using static LibNav.Native;

namespace LibNav
{
    /// <summary>
    /// The options of a search. The keys are those of a manifest's filter, such as "partial" and "abilities".
    /// Any threads may search with a filter that none is changing.
    /// </summary>
    public sealed unsafe class Filter : NavHandle
    {
        // The runtime refuses to pass a null SafeHandle, so this stands for the zero handle.
        internal static readonly Filter None = new(IntPtr.Zero);

        internal Filter(IntPtr id) : base(id) { }

        public void Set(string key, bool value)
        {
            using var scratch = new Scratch();
            Check(nav_filter_set_flag(this, scratch.Text(key), Flag(value)));
        }

        public void Set(string key, double value)
        {
            using var scratch = new Scratch();
            Check(nav_filter_set_number(this, scratch.Text(key), value));
        }

        public void Set(string key, string value)
        {
            using var scratch = new Scratch();
            Check(nav_filter_set_name(this, scratch.Text(key), scratch.Text(value)));
        }

        public void SetList(string key, params string[] values)
        {
            using var scratch = new Scratch();
            Check(nav_filter_set_names(this, scratch.Text(key), scratch.Texts(values), (nuint)values.AsSpan().Length));
        }

        public void SetAltitude(double min, double max) => Check(nav_filter_set_altitude(this, min, max));

        public void SetMediumCost(string medium, double cost)
        {
            using var scratch = new Scratch();
            Check(nav_filter_set_medium_cost(this, scratch.Text(medium), cost));
        }
    }
}
