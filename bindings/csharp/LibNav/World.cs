#nullable enable
using System;
using System.IO;
using static LibNav.Calls;
using static LibNav.Native;

namespace LibNav
{
    /// <summary>A baked world, with its streaming and saves. Any threads may use it at once.</summary>
    public sealed unsafe partial class World : NavHandle
    {
        private World(IntPtr id) : base(id) { }

        /// <summary>The release of the native library, such as "0.1.0".</summary>
        public static string LibraryVersion => Utf8.Cached(nav_version());

        /// <summary>Counts the changes to free space, modifiers and links.</summary>
        public ulong Revision
        {
            get
            {
                Check(nav_world_revision(this, out var revision));
                return revision;
            }
        }

        /// <summary>Opens a folder that navbake wrote.</summary>
        public static World Open(string folder, OpenOptions? options = null)
        {
            options ??= new OpenOptions();
            using var scratch = new Scratch();
            var raw = options.ToRaw(scratch.Texts(options.Agents), scratch.Text(options.LoadSet));
            Check(nav_world_open(scratch.Text(folder), raw, out var id));
            return new World(id);
        }

        /// <summary>
        /// Opens a bake in the game's own storage. The function gives a new seekable stream for a file's name, or null
        /// if it is absent. Any threads may call it at once, for as long as the world is in use.
        /// </summary>
        public static World Open(Func<string, Stream?> openFile, OpenOptions? options = null)
        {
            options ??= new OpenOptions();
            using var scratch = new Scratch();
            var raw = options.ToRaw(scratch.Texts(options.Agents), scratch.Text(options.LoadSet));
            var source = FileSource.Create(openFile ?? throw new ArgumentNullException(nameof(openFile)));
            Check(nav_world_open_source(source, raw, out var id));
            return new World(id);
        }

        /// <summary>Makes a world with no sublevels, for chunks from <see cref="Baker"/>.</summary>
        public static World Create(string agent, Profile profile)
        {
            using var scratch = new Scratch();
            profile.Name = scratch.Text(agent);
            Check(nav_world_create(profile, out var id));
            return new World(id);
        }

        public void Load(params string[] sublevels)
        {
            using var scratch = new Scratch();
            Check(nav_world_load(this, scratch.Texts(sublevels), (nuint)sublevels.AsSpan().Length));
        }

        public void Unload(params string[] sublevels)
        {
            using var scratch = new Scratch();
            Check(nav_world_unload(this, scratch.Texts(sublevels), (nuint)sublevels.AsSpan().Length));
        }

        /// <summary>Replaces any loaded sublevel of the same name.</summary>
        public void LoadChunk(ReadOnlySpan<byte> chunk, ReadOnlySpan<byte> collision = default)
        {
            fixed (byte* chunkStart = &chunk.Start(), collisionStart = &collision.Start())
                Check(nav_world_load_chunk(this, chunkStart, (nuint)chunk.Length, collisionStart,
                    (nuint)collision.Length));
        }

        public byte[] Save()
        {
            Check(nav_world_save(this, out var saved));
            return Bytes.Take(saved);
        }

        /// <returns>The number of parts of the save that a later bake has no place for.</returns>
        public int Restore(ReadOnlySpan<byte> saved)
        {
            fixed (byte* start = &saved.Start())
            {
                Check(nav_world_restore(this, start, (nuint)saved.Length, out var misfits));
                return (int)misfits;
            }
        }

        /// <summary>Makes the default options of a search, or those of a filter of the manifest.</summary>
        public Filter CreateFilter(string? name = null)
        {
            using var scratch = new Scratch();
            Check(nav_filter_create(this, scratch.Text(name), out var id));
            return new Filter(id);
        }

        /// <summary>Makes one thread's queries for an agent profile, by default the world's first.</summary>
        public Query CreateQuery(string? agent = null)
        {
            using var scratch = new Scratch();
            Check(nav_query_create(this, scratch.Text(agent), out var id));
            return new Query(id);
        }

        public Crowd CreateCrowd(CrowdOptions? options = null)
        {
            Check(nav_crowd_create(this, options ?? CrowdOptions.Default, out var id));
            return new Crowd(id);
        }
    }
}
