#nullable enable
using System;
using System.Collections.Generic;
using System.ComponentModel;

// Only generated code calls these.
#pragma warning disable CS1591, CA1720

namespace Modpacker.Generated
{
    /// <summary>For generated code alone: a table's values, one after another.</summary>
    // It is unsafe because it reads the library's two arrays, and only below their count.
    [EditorBrowsable(EditorBrowsableState.Never)]
    public sealed unsafe class Cells
    {
        private readonly Kind* kinds;
        private readonly long* contents;
        private readonly string text;
        private readonly string table;
        private long count;
        private long next;

        private Cells(IntPtr address, string table)
        {
            Native.modpacker_cells_arrays(address, out var arrays);
            kinds = (Kind*)arrays.Kinds;
            contents = (long*)arrays.Contents;
            count = (long)arrays.Count;
            text = Native.Text(arrays.Text, arrays.Length);
            this.table = table;
        }

        /// <summary>As in <c>packer/c/src/cells/writer.rs</c>.</summary>
        private enum Kind : byte
        {
            Absent,
            Null,
            Int,
            Float,
            Text,
            Data,
            Start,
        }

        public static IReadOnlyDictionary<TId, TRecord> Table<TId, TRecord>(
            Layers packs, string table, string shape, bool hasNumberIds, Func<Cells, TId> id, Func<Cells, TRecord> record)
            where TId : notnull
        {
            var cells = Open(packs, table, shape, hasNumberIds, out var address);
            try
            {
                var records = cells.Map(id, record);
                return cells.next == cells.count ? records : throw cells.Misfit();
            }
            finally
            {
                cells.count = 0;
                Native.modpacker_cells_free(address);
            }
        }

        /// <summary>Of a record, a group or a tuple.</summary>
        public void Start() => Take(Kind.Start);

        public long Int() => Take(Kind.Int);

        public double Number() => BitConverter.Int64BitsToDouble(Take(Kind.Float));

        public bool Bool() => Int() != 0;

        public IntRange Range() => new IntRange(Int(), Int());

        public string Text()
        {
            long startAndLength = Take(Kind.Text);
            return text.Substring((int)startAndLength, (int)(startAndLength >> 32));
        }

        public RowId RowId() => Is(Kind.Text) ? (RowId)Text() : Int();

        public PackValue Data() => new PackValue((IntPtr)(void*)Take(Kind.Data));

        /// <summary>Passes over the next cell if it is null, or if the record lacks its field.</summary>
        public bool SkipNull()
        {
            if (!Is(Kind.Absent) && !Is(Kind.Null))
            {
                return false;
            }
            next++;
            return true;
        }

        public IReadOnlyList<T> List<T>(Func<Cells, T> item)
        {
            long length = Int();
            var items = length == 0 ? Array.Empty<T>() : new T[length];
            for (int at = 0; at < items.Length; at++)
            {
                items[at] = item(this);
            }
            return items;
        }

        public IReadOnlyDictionary<TKey, TValue> Map<TKey, TValue>(Func<Cells, TKey> key, Func<Cells, TValue> value)
            where TKey : notnull
        {
            int length = (int)Int();
            var entries = new Dictionary<TKey, TValue>(length);
            for (int at = 0; at < length; at++)
            {
                entries[key(this)] = value(this);
            }
            return entries;
        }

        private static Cells Open(Layers packs, string table, string shape, bool hasNumberIds, out IntPtr address)
        {
            byte flag = hasNumberIds ? (byte)1 : (byte)0;
            Native.Check(Native.modpacker_cells(packs.Handle, Native.Utf8(table), Native.Utf8(shape), flag, out address));
            return new Cells(address, table);
        }

        private bool Is(Kind kind) => next < count && kinds[next] == kind;

        private long Take(Kind kind) => Is(kind) ? contents[next++] : throw Misfit();

        private PackException Misfit() =>
            new PackException(ErrorKind.Shape, $"the game's data cannot be read: a value in `{table}` has another type than its field");
    }
}
