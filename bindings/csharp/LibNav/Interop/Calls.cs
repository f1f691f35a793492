#nullable enable
using System;

namespace LibNav
{
    /// <summary>Applies the conventions of nav.h for results, lists and options.</summary>
    internal static unsafe class Calls
    {
        internal delegate Result FillDefaults<T>(ref T options);

        internal static void Check(Result result)
        {
            if (result == Result.Ok)
                return;
            var message = Utf8.Decode(Native.nav_last_error());
            var cause = result == Result.Io ? FileSource.TakeFailure() : null;
            if (cause != null)
                message += ": " + cause.Message;
            // A caller in C# cannot see that member.
            if (message.Contains("'size' must be set", StringComparison.Ordinal))
                message += ". Start the struct from its Default, and not with new";
            throw new NavException(result, message, cause);
        }

        /// <summary>Gives a list's whole length. A short span is no error, as a throw would make garbage.</summary>
        internal static int Listed(Result result, nuint count)
        {
            Check(result == Result.BufferTooSmall ? Result.Ok : result);
            return checked((int)count);
        }

        internal static byte Flag(bool value) => value ? (byte)1 : (byte)0;

        /// <summary>The struct must start with its size.</summary>
        internal static T Defaults<T>(FillDefaults<T> fill) where T : unmanaged
        {
            T options = default;
            *(nuint*)&options = (nuint)sizeof(T);
            Check(fill(ref options));
            return options;
        }
    }
}
