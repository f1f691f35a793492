#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace LibNav
{
    /// <summary>Serves the library's action callbacks for one <see cref="Needs"/>, and keeps what they throw.</summary>
    internal sealed unsafe class ActionHost
    {
        private delegate Outcome TickCallback(IntPtr user, RawActionCall* call);
        private delegate void CancelCallback(IntPtr user, RawActionCall* call);

        private static readonly TickCallback OnTick = Tick;
        private static readonly CancelCallback OnCancel = Cancel;

        private readonly List<GCHandle> held = new();
        private ExceptionDispatchInfo? thrown;

        /// <summary>Keeps an object alive until <see cref="Free"/>.</summary>
        internal IntPtr Hold(object target)
        {
            var handle = GCHandle.Alloc(target);
            held.Add(handle);
            return GCHandle.ToIntPtr(handle);
        }

        internal RawActionType Register(byte* name, INeedAction action) => new()
        {
            Name = name,
            User = Hold(Tuple.Create(this, action)),
            Tick = Marshal.GetFunctionPointerForDelegate(OnTick),
            Cancel = Marshal.GetFunctionPointerForDelegate(OnCancel),
        };

        /// <summary>Throws the first exception of any action that the call ran, or else the call's own error.</summary>
        internal void Check(Result result)
        {
            var exception = thrown;
            thrown = null;
            exception?.Throw();
            Calls.Check(result);
        }

        internal void Free()
        {
            foreach (var handle in held)
                handle.Free();
            held.Clear();
        }

        [MonoPInvokeCallback(typeof(TickCallback))]
        private static Outcome Tick(IntPtr user, RawActionCall* call)
        {
            var (host, action) = (Tuple<ActionHost, INeedAction>)GCHandle.FromIntPtr(user).Target;
            try
            {
                return action.Tick(new ActionCall(call));
            }
            catch (Exception exception)
            {
                host.thrown ??= ExceptionDispatchInfo.Capture(exception);
                return Outcome.Failed;
            }
        }

        [MonoPInvokeCallback(typeof(CancelCallback))]
        private static void Cancel(IntPtr user, RawActionCall* call)
        {
            var (host, action) = (Tuple<ActionHost, INeedAction>)GCHandle.FromIntPtr(user).Target;
            try
            {
                action.Cancel(new ActionCall(call));
            }
            catch (Exception exception)
            {
                host.thrown ??= ExceptionDispatchInfo.Capture(exception);
            }
        }
    }
}
