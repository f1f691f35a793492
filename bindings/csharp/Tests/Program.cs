using System;
using System.Linq;
using System.Reflection;

namespace LibNav.Tests
{
    /// <summary>Runs each public static method of each class whose name ends in Tests.</summary>
    internal static class Program
    {
        private static int Main(string[] args)
        {
            if (args.Length != 3)
            {
                Console.Error.WriteLine("Usage: Tests NAV_H FOLDER_OF_BAKES NEEDS_TOML");
                return 2;
            }
            (Sample.Header, Sample.Bakes, Sample.NeedsFile) = (args[0], args[1], args[2]);

            var tests = typeof(Program).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static)).ToList();
            var failures = 0;
            foreach (var test in tests)
            {
                try
                {
                    test.Invoke(null, null);
                }
                catch (TargetInvocationException failure)
                {
                    failures++;
                    Console.WriteLine($"FAILED {test.Name}: {failure.InnerException}");
                }
            }
            Console.WriteLine($"{tests.Count - failures} of {tests.Count} tests passed.");
            return failures == 0 && tests.Count > 0 ? 0 : 1;
        }
    }
}
