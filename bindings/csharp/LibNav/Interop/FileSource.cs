#nullable enable
using System;
using System.IO;
using System.Runtime.InteropServices;

namespace LibNav
{
    /// <summary>Serves the library's file callbacks from streams. No exception may reach native code.</summary>
    internal static unsafe class FileSource
    {
        private delegate Result OpenCallback(IntPtr user, byte* name, IntPtr* file, ulong* size);
        private delegate Result ReadCallback(IntPtr user, IntPtr file, ulong offset, byte* into, nuint count);
        private delegate void CloseCallback(IntPtr user, IntPtr file);
        private delegate void ReleaseCallback(IntPtr user);

        // These fields keep the delegates alive for as long as the library may call them.
        private static readonly OpenCallback OnOpen = Open;
        private static readonly ReadCallback OnRead = Read;
        private static readonly CloseCallback OnClose = Close;
        private static readonly ReleaseCallback OnRelease = Release;

        [ThreadStatic]
        private static Exception? failure;

        /// <summary>The library's call of `release` frees what this allocates.</summary>
        internal static RawFileSource Create(Func<string, Stream?> open) => new()
        {
            Size = (nuint)sizeof(RawFileSource),
            User = GCHandle.ToIntPtr(GCHandle.Alloc(open)),
            Open = Marshal.GetFunctionPointerForDelegate(OnOpen),
            Read = Marshal.GetFunctionPointerForDelegate(OnRead),
            Close = Marshal.GetFunctionPointerForDelegate(OnClose),
            Release = Marshal.GetFunctionPointerForDelegate(OnRelease),
        };

        /// <summary>Gives what a callback last threw on this thread, and forgets it.</summary>
        internal static Exception? TakeFailure()
        {
            var taken = failure;
            failure = null;
            return taken;
        }

        [MonoPInvokeCallback(typeof(OpenCallback))]
        private static Result Open(IntPtr user, byte* name, IntPtr* file, ulong* size)
        {
            Stream? stream = null;
            try
            {
                stream = ((Func<string, Stream?>)GCHandle.FromIntPtr(user).Target)(Utf8.Decode(name));
                if (stream == null)
                    return Result.FileMissing;
                *size = (ulong)stream.Length;
                *file = GCHandle.ToIntPtr(GCHandle.Alloc(stream));
                return Result.Ok;
            }
            catch (FileNotFoundException) when (stream == null)
            {
                return Result.FileMissing;
            }
            catch (Exception exception)
            {
                DisposeQuietly(stream);
                failure = exception;
                return Result.Io;
            }
        }

        [MonoPInvokeCallback(typeof(ReadCallback))]
        private static Result Read(IntPtr user, IntPtr file, ulong offset, byte* into, nuint count)
        {
            try
            {
                var stream = (Stream)GCHandle.FromIntPtr(file).Target;
                // Several threads may read one file at once, but a stream has only one position.
                lock (stream)
                {
                    stream.Position = (long)offset;
                    for (var rest = new Span<byte>(into, checked((int)count)); !rest.IsEmpty;)
                    {
                        var read = stream.Read(rest);
                        rest = read > 0 ? rest.Slice(read) : throw new EndOfStreamException();
                    }
                }
                return Result.Ok;
            }
            catch (Exception exception)
            {
                failure = exception;
                return Result.Io;
            }
        }

        [MonoPInvokeCallback(typeof(CloseCallback))]
        private static void Close(IntPtr user, IntPtr file)
        {
            var stream = GCHandle.FromIntPtr(file);
            DisposeQuietly((Stream)stream.Target);
            stream.Free();
        }

        [MonoPInvokeCallback(typeof(ReleaseCallback))]
        private static void Release(IntPtr user) => GCHandle.FromIntPtr(user).Free();

        private static void DisposeQuietly(Stream? stream)
        {
            try
            {
                stream?.Dispose();
            }
            catch (Exception)
            {
                // The stream was only read, so nothing is lost, and the library cannot be told.
            }
        }
    }
}
