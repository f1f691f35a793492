using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace LibNav.Tests
{
    /// <summary>Holds the binding to nav.h. The C compiler judges sizes, offsets and values.</summary>
    internal static class HeaderTests
    {
        private const BindingFlags Fields = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

        public static void StructsHaveTheLayoutOfC()
        {
            var claims = new List<string>();
            foreach (Match match in InHeader(@"typedef struct Libnav(\w+) \{(?! uint64_t id; \})(.*?)\}"))
            {
                var name = match.Groups[1].Value;
                var type = Find("Raw" + name) ?? Find(name == "Agent" ? "AgentOptions" : name)!;
                var members = Regex.Matches(Regex.Replace(match.Groups[2].Value, @"\(\*(\w+)\)\(.*?\)", " $1"),
                    @"(\w+)(?:\[\d+\])?[,;]").Select(member => member.Groups[1].Value).ToList();
                Expect.Equal(Names(type.GetFields(Fields).Select(field => field.Name)), Names(members));

                claims.Add($"sizeof(Libnav{name}) == {Marshal.SizeOf(type)}");
                foreach (var (member, field) in members.Zip(type.GetFields(Fields), ValueTuple.Create))
                {
                    claims.Add($"offsetof(Libnav{name}, {member}) == {Marshal.OffsetOf(type, field.Name)}");
                    claims.Add($"sizeof(((Libnav{name}*)0)->{member}) == {SizeOf(field.FieldType)}");
                    if (field.FieldType.IsPrimitive)
                    {
                        var isDouble = field.FieldType == typeof(double) ? 1 : 0;
                        claims.Add($"_Generic(((Libnav{name}*)0)->{member}, double: 1, default: 0) == {isDouble}");
                    }
                }
            }
            ExpectInC(claims);
        }

        public static void EnumerationsHaveTheValuesOfC()
        {
            var claims = new List<string>();
            foreach (Match match in InHeader(@"typedef int32_t Libnav(\w+);\s*enum \{(.*?)\}"))
            {
                var type = Find(match.Groups[1].Value)!;
                var constants = Regex.Matches(match.Groups[2].Value, @"NAV_\w+").Select(found => found.Value).ToList();
                Expect.Equal(Enum.GetNames(type).Length, constants.Count);
                foreach (var (constant, name) in constants.Zip(Enum.GetNames(type), ValueTuple.Create))
                {
                    Expect.That(Plain(constant).EndsWith(Plain(name), StringComparison.Ordinal), constant);
                    claims.Add($"{constant} == {(int)Enum.Parse(type, name)}");
                }
            }
            ExpectInC(claims);
        }

        public static void EachFunctionIsDeclaredAndExported()
        {
            var functions = InHeader(@"NAV_API [\w *]+ (nav_\w+)\((.*?)\);");
            var imports = Find("Native")!.GetMethods(BindingFlags.Public | BindingFlags.Static);
            Expect.Equal(imports.Length, functions.Count);
            foreach (Match function in functions)
            {
                var import = imports.Single(method => method.Name == function.Groups[1].Value);
                var parameters = Regex.Replace(function.Groups[2].Value, @"\(\*(\w+)\)\(.*?\)|^void$", "$1");
                Expect.Equal(Names(import.GetParameters().Select(parameter => parameter.Name!)),
                    Names(Regex.Matches(parameters, @"(\w+)(?:,|$)").Select(found => found.Groups[1].Value)));
                Marshal.Prelink(import);
            }
        }

        private static MatchCollection InHeader(string pattern)
        {
            var code = Regex.Replace(File.ReadAllText(Sample.Header), @"(?s)/\*.*?\*/", "");
            var matches = Regex.Matches(code, pattern, RegexOptions.Singleline);
            Expect.That(matches.Count > 0, pattern);
            return matches;
        }

        private static Type? Find(string name) => typeof(World).Assembly.GetType("LibNav." + name);

        private static string Plain(string name) => name.Replace("_", "", StringComparison.Ordinal).ToUpperInvariant();

        private static string Names(IEnumerable<string> names) => string.Join(" ", names.Select(Plain));

        private static int SizeOf(Type type) =>
            type.IsPointer ? IntPtr.Size : Marshal.SizeOf(type.IsEnum ? Enum.GetUnderlyingType(type) : type);

        private static void ExpectInC(List<string> claims)
        {
            var start = new ProcessStartInfo("cc", "-std=c11 -fsyntax-only -x c -")
            {
                RedirectStandardInput = true,
                UseShellExecute = false,
            };
            using var compiler = Process.Start(start)!;
            compiler.StandardInput.WriteLine(File.ReadAllText(Sample.Header));
            foreach (var claim in claims)
                compiler.StandardInput.WriteLine($"_Static_assert({claim}, \"{claim}\");");
            compiler.StandardInput.Close();
            compiler.WaitForExit();
            Expect.Equal(compiler.ExitCode, 0);
        }
    }
}
