#nullable enable
using System;
using System.Runtime.InteropServices;

namespace LibNav
{
    /// <summary>
    /// Stands in for the pinning and the indexer of ReadOnlySpan. In Debian's Mono 6.8 those have signatures that the
    /// C# 9 compiler cannot use.
    /// </summary>
    internal static class Spans
    {
        internal static ref T Start<T>(this ReadOnlySpan<T> span) => ref MemoryMarshal.GetReference(span);

        internal static T At<T>(this ReadOnlySpan<T> span, int index) =>
            MemoryMarshal.CreateSpan(ref span.Start(), span.Length)[index];
    }
}
