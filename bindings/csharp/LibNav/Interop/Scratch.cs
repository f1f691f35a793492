#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace LibNav
{
    /// <summary>Holds the arguments of one call in native memory, so that converting them makes no garbage.</summary>
    internal unsafe ref struct Scratch
    {
        // Each block starts with the address of the one before it.
        private IntPtr lastBlock;

        internal T* Allocate<T>(int count) where T : unmanaged
        {
            var block = (IntPtr*)Marshal.AllocHGlobal(checked(sizeof(IntPtr) + count * sizeof(T)));
            *block = lastBlock;
            lastBlock = (IntPtr)block;
            return (T*)(block + 1);
        }

        internal byte* Text(string? text)
        {
            if (text == null)
                return null;
            // The overload that takes a StringComparison makes garbage on Mono.
            if (text.Contains('\0'))
                throw new ArgumentException("A text for libnav may not hold a null character.", nameof(text));
            var length = Encoding.UTF8.GetByteCount(text);
            var bytes = Allocate<byte>(length + 1);
            fixed (char* characters = text)
                bytes[Encoding.UTF8.GetBytes(characters, text.Length, bytes, length)] = 0;
            return bytes;
        }

        internal byte** Texts(ReadOnlySpan<string> texts)
        {
            var list = (byte**)Allocate<IntPtr>(texts.Length);
            for (var i = 0; i < texts.Length; i++)
                list[i] = Text(texts.At(i));
            return list;
        }

        internal RawProperty* Properties(ReadOnlySpan<Property> properties)
        {
            var list = Allocate<RawProperty>(properties.Length);
            for (var i = 0; i < properties.Length; i++)
            {
                var p = properties.At(i);
                list[i] = new() { Name = Text(p.Name), Kind = p.Kind, Number = p.Number, Text = Text(p.Text) };
            }
            return list;
        }

        internal RawEntityFilter Matching(ReadOnlySpan<Property> where, ulong? freeFor)
        {
            var matching = RawEntityFilter.Default;
            matching.Where = Properties(where);
            matching.WhereCount = (nuint)where.Length;
            matching.SkipReserved = Calls.Flag(freeFor.HasValue);
            matching.Holder = freeFor.GetValueOrDefault();
            return matching;
        }

        public void Dispose()
        {
            while (lastBlock != IntPtr.Zero)
            {
                var block = lastBlock;
                lastBlock = *(IntPtr*)block;
                Marshal.FreeHGlobal(block);
            }
        }
    }
}
