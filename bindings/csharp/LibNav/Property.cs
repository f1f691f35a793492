#nullable enable

namespace LibNav
{
    /// <summary>A named value of an entity, or a parameter of an action.</summary>
    public readonly struct Property
    {
        public Property(string name, bool flag) : this(name, ValueKind.Flag, flag ? 1 : 0, "") { }

        public Property(string name, double number) : this(name, ValueKind.Number, number, "") { }

        public Property(string name, string text) : this(name, ValueKind.Text, 0, text) { }

        internal unsafe Property(in RawProperty raw)
            : this(Utf8.Cached(raw.Name), raw.Kind, raw.Number, Utf8.Cached(raw.Text)) { }

        private Property(string name, ValueKind kind, double number, string text) =>
            (Name, Kind, Number, Text) = (name, kind, number, text);

        public string Name { get; }
        public ValueKind Kind { get; }
        public double Number { get; }
        public string Text { get; }
        public bool Flag => Number != 0;

        /// <summary>Makes a list or an object, from compact JSON with sorted keys.</summary>
        public static Property Json(string name, string json) => new(name, ValueKind.Json, 0, json);
    }
}
