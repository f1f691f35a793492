using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace LibNav.Tests
{
    internal static class Expect
    {
        public static void That(bool holds, string detail = "", [CallerLineNumber] int line = 0)
        {
            if (!holds)
                throw new InvalidOperationException($"The expectation on line {line} does not hold. {detail}");
        }

        public static void Equal<T>(T actual, T expected, [CallerLineNumber] int line = 0) =>
            That(EqualityComparer<T>.Default.Equals(actual, expected), $"Got {actual}, not {expected}.", line);

        public static void Near(Vec3 actual, Vec3 expected, double within, [CallerLineNumber] int line = 0) =>
            That((actual - expected).Length <= within, $"Got {actual}, not {expected}.", line);

        public static T Throws<T>(Action action, [CallerLineNumber] int line = 0) where T : Exception
        {
            try
            {
                action();
            }
            catch (T exception)
            {
                return exception;
            }
            throw new InvalidOperationException($"Line {line} threw no {typeof(T).Name}.");
        }

        public static void Fails(Result result, string words, Action action, [CallerLineNumber] int line = 0)
        {
            var error = Throws<NavException>(action, line);
            That(error.Result == result && error.Message.Contains(words, StringComparison.Ordinal),
                $"Got {error.Result}: {error.Message}", line);
        }
    }
}
