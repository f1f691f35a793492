#nullable enable
using System;

namespace LibNav
{
    /// <summary>A call failed. The message is the library's, with that of any stream's exception.</summary>
    public sealed class NavException : Exception
    {
        internal NavException(Result result, string message, Exception? cause) : base(message, cause) =>
            Result = result;

        public Result Result { get; }
    }
}
