#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace LibNav
{
    /// <summary>Reads the library's texts.</summary>
    internal static unsafe class Utf8
    {
        private const int MostCachedTexts = 4096;
        private const int LongestCachedText = 512;

        [ThreadStatic]
        private static Dictionary<int, string>? cache;

        internal static string Decode(byte* text) => Encoding.UTF8.GetString(Terminated(text));

        /// <summary>Reuses strings, so that names which recur in each frame make no garbage.</summary>
        internal static string Cached(byte* text)
        {
            var bytes = Terminated(text);
            if (bytes.IsEmpty || bytes.Length > LongestCachedText)
                return bytes.IsEmpty ? "" : Decode(text);

            Span<char> characters = stackalloc char[bytes.Length];
            characters = characters.Slice(0, Encoding.UTF8.GetChars(bytes, characters));
            var hash = new HashCode();
            foreach (var character in characters)
                hash.Add((int)character);
            var key = hash.ToHashCode();

            cache ??= new Dictionary<int, string>();
            if (cache.TryGetValue(key, out var known) && known.AsSpan().SequenceEqual(characters))
                return known;
            if (cache.Count == MostCachedTexts)
                cache.Clear();
            return cache[key] = new string(characters);
        }

        private static ReadOnlySpan<byte> Terminated(byte* text)
        {
            var length = 0;
            while (text != null && text[length] != 0)
                length++;
            return new ReadOnlySpan<byte>(text, length);
        }
    }
}
