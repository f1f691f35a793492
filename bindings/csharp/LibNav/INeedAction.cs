#nullable enable
using System;

namespace LibNav
{
    /// <summary>An action of the game's own. It may use the world and the crowd, but not the needs.</summary>
    public interface INeedAction
    {
        /// <summary>The name that a file gives as an action's type.</summary>
        string Name { get; }

        /// <summary>This is called in each tick for as long as it returns Running.</summary>
        Outcome Tick(ActionCall action);

        /// <summary>This is called when the action is ended early.</summary>
        void Cancel(ActionCall action);
    }

    /// <summary>What an action acts on. It lasts only during the call.</summary>
    public readonly unsafe ref struct ActionCall
    {
        private readonly RawActionCall* raw;

        internal ActionCall(RawActionCall* raw) => this.raw = raw;

        public ulong Agent => raw->Agent;

        /// <summary>The entity that the method has found, or 0.</summary>
        public ulong Item => raw->Item;

        /// <summary>The time since the action's last tick, or 0 in its first.</summary>
        public double Seconds => raw->Seconds;

        /// <summary>The number of keys in the action's table in the file, besides its type.</summary>
        public int ParameterCount => (int)raw->ParameterCount;

        public Property GetParameter(int index) => index >= 0 && index < ParameterCount
            ? new Property(raw->Parameters[index])
            : throw new ArgumentOutOfRangeException(nameof(index));
    }
}
