#nullable enable
using System;

namespace Modpacker
{
    /// <summary>A field of the type <c>range</c>. Both ends belong to it.</summary>
    public readonly struct IntRange
    {
        /// <summary>A range with these ends.</summary>
        public IntRange(long min, long max)
        {
            Min = min;
            Max = max;
        }

        /// <summary>The lower end.</summary>
        public long Min { get; }

        /// <summary>The upper end.</summary>
        public long Max { get; }

        /// <summary>Such as <c>2-5</c>.</summary>
        public override string ToString() => FormattableString.Invariant($"{Min}-{Max}");
    }
}
