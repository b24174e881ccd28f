#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Modpacker
{
    /// <summary>What a value is.</summary>
    [System.Diagnostics.CodeAnalysis.SuppressMessage("Naming", "CA1720", Justification = "The C library has these names.")]
    public enum PackValueKind
    {
        /// <summary>Null, or a key that a map does not have.</summary>
        Null,
        /// <summary>True or false.</summary>
        Bool,
        /// <summary>A whole number, whatever its field's type is.</summary>
        Int,
        /// <summary>Any other number.</summary>
        Float,
        /// <summary>Text, an id or a path.</summary>
        Text,
        /// <summary>Values in order.</summary>
        List,
        /// <summary>Values by name.</summary>
        Map,
    }

    /// <summary>A record or a part of one, for code that has no class for it. To ask for another kind than it has throws.</summary>
    public sealed class PackValue
    {
        private static readonly PackValue Absent = new PackValue();

        private readonly long integer;
        private readonly double number;
        /// <summary>The text, the items or the fields.</summary>
        private readonly object? content;

        private PackValue()
        {
        }

        // It is unsafe because it reads a value of the library's, which has as many items as it says.
        internal unsafe PackValue(IntPtr address)
        {
            var value = (NativeValue*)address;
            var items = (NativeValue*)value->Items;
            int count = checked((int)value->Count);
            Kind = value->Kind;
            integer = value->Integer;
            number = value->Number;

            if (Kind == PackValueKind.Text)
            {
                content = Native.Text(value->Text, value->Length);
            }
            else if (Kind == PackValueKind.List)
            {
                var list = new PackValue[count];
                for (int at = 0; at < count; at++)
                {
                    list[at] = new PackValue((IntPtr)(items + at));
                }
                content = list;
            }
            else if (Kind == PackValueKind.Map)
            {
                var fields = new Dictionary<string, PackValue>(count);
                for (int at = 0; at < count; at++)
                {
                    fields[Native.Text(items[at].Key, items[at].KeyLength)] = new PackValue((IntPtr)(items + at));
                }
                content = fields;
            }
        }

        /// <summary>What it is.</summary>
        public PackValueKind Kind { get; }

        /// <summary>Whether it is null, or is not there.</summary>
        public bool IsNull => Kind == PackValueKind.Null;

        /// <summary>What a map has under a key. For anything that is not there, it is a value that <see cref="IsNull"/>.</summary>
        public PackValue this[string key] =>
            content is Dictionary<string, PackValue> fields && fields.TryGetValue(key, out var value) ? value : Absent;

        /// <summary>A flag.</summary>
        public bool AsBool() => As(PackValueKind.Bool).integer != 0;

        /// <summary>A whole number.</summary>
        public long AsInt() => As(PackValueKind.Int).integer;

        /// <summary>A number, whole or not.</summary>
        public double AsNumber() => Kind == PackValueKind.Int ? number : As(PackValueKind.Float).number;

        /// <summary>A text.</summary>
        public string AsText() => (string)As(PackValueKind.Text).content!;

        /// <summary>A list's items.</summary>
        public IReadOnlyList<PackValue> AsList() => (PackValue[])As(PackValueKind.List).content!;

        /// <summary>A map's entries.</summary>
        public IReadOnlyDictionary<string, PackValue> AsMap() => (Dictionary<string, PackValue>)As(PackValueKind.Map).content!;

        /// <summary>For people to read. A text has no quotes.</summary>
        public override string ToString() => Kind switch
        {
            PackValueKind.Bool => AsBool() ? "true" : "false",
            PackValueKind.Int => integer.ToString(CultureInfo.InvariantCulture),
            PackValueKind.Float => number.ToString("R", CultureInfo.InvariantCulture),
            PackValueKind.Text => AsText(),
            PackValueKind.List => $"[{string.Join(", ", AsList())}]",
            PackValueKind.Map => $"{{{string.Join(", ", AsMap().Select(field => $"{field.Key}: {field.Value}"))}}}",
            _ => "null",
        };

        /// <summary>Takes the result of a function of the library's, and frees it.</summary>
        internal static PackValue Take(IntPtr error, IntPtr address)
        {
            Native.Check(error);
            try
            {
                return new PackValue(address);
            }
            finally
            {
                Native.modpacker_value_free(address);
            }
        }

        internal int AsPixels() => checked((int)AsInt());

        internal string? AsTextOrNull() => IsNull ? null : AsText();

        internal IReadOnlyList<T> AsListOf<T>(Func<PackValue, T> read) => IsNull ? Array.Empty<T>() : AsList().Select(read).ToArray();

        internal IReadOnlyList<string> AsTexts() => AsListOf(item => item.AsText());

        private PackValue As(PackValueKind kind) =>
            Kind == kind ? this : throw new InvalidOperationException($"The value is {Kind}, and not {kind}.");
    }
}
