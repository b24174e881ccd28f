#nullable enable
using System;
using System.Globalization;

namespace Modpacker
{
    /// <summary>The number of a row, or the key that a record stands under. A number and a string both convert to it.</summary>
    public readonly struct RowId : IEquatable<RowId>
    {
        private readonly long number;

        private RowId(long number, string? key)
        {
            this.number = number;
            Key = key;
        }

        /// <summary>Null for a key.</summary>
        public long? Number => Key == null ? number : (long?)null;

        /// <summary>Null for a number.</summary>
        public string? Key { get; }

        /// <summary>The id of a row, from 1.</summary>
        public static implicit operator RowId(long number) => new RowId(number, null);

        /// <summary>The id that is spelt so, which may be a number.</summary>
        public static implicit operator RowId(string id)
        {
            bool isNumber = long.TryParse(id, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out long number);
            return isNumber && number.ToString(CultureInfo.InvariantCulture) == id ? new RowId(number, null) : new RowId(0, id);
        }

        /// <summary>Whether they are the same.</summary>
        public static bool operator ==(RowId left, RowId right) => left.Equals(right);

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(RowId left, RowId right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(RowId other) => number == other.number && Key == other.Key;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is RowId other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Key?.GetHashCode() ?? number.GetHashCode();

        /// <summary>As <see cref="Layers.Record"/> takes it.</summary>
        public override string ToString() => Key ?? number.ToString(CultureInfo.InvariantCulture);
    }
}
