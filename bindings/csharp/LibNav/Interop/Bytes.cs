#nullable enable
using System;

namespace LibNav
{
    internal sealed unsafe class Bytes : NavHandle
    {
        internal Bytes(IntPtr id) : base(id) { }

        /// <summary>Copies the bytes of a handle, and releases it.</summary>
        internal static byte[] Take(IntPtr id)
        {
            using var bytes = new Bytes(id);
            return bytes.ToArray();
        }

        internal byte[] ToArray()
        {
            Calls.Check(Native.nav_bytes_view(this, out var data, out var size));
            return new ReadOnlySpan<byte>(data, checked((int)size)).ToArray();
        }
    }
}
