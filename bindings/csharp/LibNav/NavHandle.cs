#nullable enable
using System;
using System.Runtime.InteropServices;

namespace LibNav
{
    /// <summary>
    /// Owns an object of the library. It keeps alive what it was made from, so dispose of handles in any order.
    /// </summary>
    public abstract class NavHandle : SafeHandle
    {
        private protected NavHandle(IntPtr id) : base(IntPtr.Zero, ownsHandle: true) => SetHandle(id);

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>The id to put in a struct. The caller must keep this object alive until the call is over.</summary>
        internal IntPtr Id => IsClosed ? throw new ObjectDisposedException(GetType().Name) : handle;

        protected override bool ReleaseHandle() => Native.nav_release(handle) == Result.Ok;
    }
}
