using System.IO;

namespace LibNav.Tests
{
    /// <summary>The tests' files, and places in the sample worlds.</summary>
    internal static class Sample
    {
        public static string Header = "", Bakes = "", NeedsFile = "";

        public static readonly Vec3 Bridge = new(-50, 27, 0), Rock = new(84, 10, -14), Pool = new(-50, -14, 4);
        public static readonly Vec3 Quarters = new(-56, 3.5, -24), Gantry = new(-21, 10, -10), Vault = new(-50, 4, 20);
        public static readonly Vec3 West = new(4, 8, 0), Middle = new(10, 8, 0), East = new(16, 8, 0);
        public static readonly Vec3 Yard = new(4, 0, 17), Tower = new(18, 3, 2);
        public static readonly Property[] Chargers = { new("kind", "charger") };

        public static string Folder(string bake = "sample") => Path.Combine(Bakes, bake);

        public static World Open(string bake = "sample", string agent = "drone") =>
            World.Open(Folder(bake), new OpenOptions { Agents = new[] { agent } });

        public static ulong AddAgent(this Crowd crowd, Vec3 position, double speed = 8)
        {
            var agent = AgentOptions.Default;
            (agent.Position, agent.Speed) = (position, speed);
            return crowd.Add(agent);
        }

        public static PathInfo Search(this World world, Vec3 from, Vec3 to, Filter? filter = null)
        {
            using var query = world.CreateQuery();
            using var path = new NavPath();
            return query.FindPath(from, to, path, filter);
        }

        /// <summary>Makes a square across the x axis.</summary>
        public static Triangle[] Wall(double half) => new Triangle[]
        {
            new(new(0, -half, -half), new(0, half, -half), new(0, half, half)),
            new(new(0, -half, -half), new(0, half, half), new(0, -half, half)),
        };
    }
}
