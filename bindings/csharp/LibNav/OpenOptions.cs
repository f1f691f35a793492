#nullable enable
using System;

namespace LibNav
{
    /// <summary>Whatever is left null has the library's default.</summary>
    public sealed class OpenOptions
    {
        /// <summary>The agent profiles to hold. There may be none when the world has only one.</summary>
        public string[]? Agents { get; set; }

        /// <summary>The load set to load at once.</summary>
        public string? LoadSet { get; set; }

        /// <summary>Whether to load all sublevels when there is no load set.</summary>
        public bool? LoadAll { get; set; }

        /// <summary>Whether to use the collision files.</summary>
        public bool? Collision { get; set; }

        /// <summary>The most bytes of collision triangles to keep; 0 means no limit.</summary>
        public ulong? CollisionCache { get; set; }

        internal unsafe RawOpenOptions ToRaw(byte** agents, byte* loadSet)
        {
            var raw = RawOpenOptions.Default;
            raw.Agents = agents;
            raw.AgentCount = (nuint)Agents.AsSpan().Length;
            raw.LoadSet = loadSet;
            raw.LoadAll = Calls.Flag(LoadAll ?? raw.LoadAll != 0);
            raw.Collision = Calls.Flag(Collision ?? raw.Collision != 0);
            raw.CollisionCache = CollisionCache ?? raw.CollisionCache;
            return raw;
        }
    }
}
