// A drone leaves its quarters and follows a target that circles the hangar. The program fails if it does not keep up.
using System;
using LibNav;

const double Step = 1.0 / 60, AllowedGap = 2;
const int Frames = 30 * 60, FramesToCatchUp = 15 * 60;

if (args.Length != 1)
{
    Console.Error.WriteLine("Usage: Example BAKED_SAMPLE_FOLDER");
    return 2;
}

try
{
    using var world = World.Open(args[0], new OpenOptions { Agents = new[] { "drone" }, LoadSet = "station" });
    using var crowd = world.CreateCrowd();
    var target = world.AddEntity(TargetAt(0));

    var body = AgentOptions.Default;
    body.Position = new Vec3(-56, 3.5, -24);
    body.Speed = 9;
    var drone = crowd.Add(body);
    crowd.Go(drone, Journey.Following(target));

    var widestGap = 0.0;
    for (var frame = 0; frame < Frames; frame++)
    {
        var targetPosition = TargetAt(frame * Step);
        world.MoveEntity(target, targetPosition);
        crowd.Tick(Step);

        var gap = (crowd.GetState(drone).Position - targetPosition).Length;
        if (frame >= FramesToCatchUp)
            widestGap = Math.Max(widestGap, gap);
        if (frame % 300 == 0)
            Console.WriteLine($"{frame * Step,2:F0} s: {gap:F1} m from the target");
    }

    var keptUp = widestGap <= AllowedGap;
    Console.WriteLine($"The drone {(keptUp ? "kept up" : "fell behind")}: its widest gap was {widestGap:F1} m.");
    return keptUp ? 0 : 1;
}
catch (NavException error)
{
    Console.Error.WriteLine(error.Message);
    return 2;
}

static Vec3 TargetAt(double time) => new(10 + 6 * Math.Cos(time / 2), 8, 6 * Math.Sin(time / 2));
