#nullable enable
using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace LibNav
{
    /// <summary>Runs the game's delegate inside nav_world_edit, and rethrows its exception afterwards.</summary>
    internal static unsafe class EditBatch
    {
        private delegate Result ChangesCallback(Call* call);

        private static readonly ChangesCallback OnChanges = Changes;
        private static readonly IntPtr OnChangesAddress = Marshal.GetFunctionPointerForDelegate(OnChanges);

        [ThreadStatic]
        private static ExceptionDispatchInfo? thrown;

        private struct Call
        {
            public IntPtr World, Changes;
        }

        internal static void Run(World world, Action<World> changes)
        {
            var (heldWorld, heldChanges) = (GCHandle.Alloc(world), GCHandle.Alloc(changes));
            try
            {
                var call = new Call { World = (IntPtr)heldWorld, Changes = (IntPtr)heldChanges };
                var result = Native.nav_world_edit(world, OnChangesAddress, (IntPtr)(&call));
                var exception = thrown;
                thrown = null;
                exception?.Throw();
                Calls.Check(result);
            }
            finally
            {
                heldWorld.Free();
                heldChanges.Free();
            }
        }

        [MonoPInvokeCallback(typeof(ChangesCallback))]
        private static Result Changes(Call* call)
        {
            var world = (World)GCHandle.FromIntPtr(call->World).Target;
            try
            {
                ((Action<World>)GCHandle.FromIntPtr(call->Changes).Target)(world);
                return Result.Ok;
            }
            catch (Exception exception)
            {
                thrown = ExceptionDispatchInfo.Capture(exception);
                return Result.Cancelled;
            }
        }
    }
}
