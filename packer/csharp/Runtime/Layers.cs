#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using static Modpacker.Native;

namespace Modpacker
{
    /// <summary>
    /// A game's pack, and its mods in their load order. Threads may share it. What fails throws a <see cref="PackException"/>.
    /// </summary>
    public sealed class Layers : IDisposable
    {
        private Layers(IntPtr error, IntPtr address)
        {
            Check(error);
            Handle = new Handle(address, modpacker_close);
        }

        internal Handle Handle { get; }

        /// <summary>Opens the game's pack. Only its index is read now, and the file stays open.</summary>
        public static Layers Open(string path) => new Layers(modpacker_open(Utf8(path), out var it), it);

        /// <summary>The same for a pack in memory, which is copied.</summary>
        public static Layers FromBytes(ReadOnlySpan<byte> bytes) =>
            new Layers(modpacker_open_bytes(MemoryMarshal.GetReference(bytes), (UIntPtr)bytes.Length, out var it), it);

        /// <summary>The same for a pack whose manifest stands beside it, and is signed. The key is the text of a public key's file.</summary>
        public static Layers OpenSigned(string path, string key) => new Layers(modpacker_open_signed(Utf8(path), Utf8(key), out var it), it);

        /// <summary>Makes a copy whose mods and language change by themselves. It reads nothing.</summary>
        public Layers Clone() => new Layers(modpacker_clone(Handle, out var it), it);

        /// <summary>Lays a mod on top. After an error nothing has changed, so the game can go on without it.</summary>
        public void AddMod(string path) => Check(modpacker_add_mod(Handle, Utf8(path)));

        /// <summary>The same for a pack in memory, which is copied.</summary>
        public void AddModFromBytes(ReadOnlySpan<byte> bytes) =>
            Check(modpacker_add_mod_bytes(Handle, MemoryMarshal.GetReference(bytes), (UIntPtr)bytes.Length));

        /// <summary>The same for a mod that is signed, as in <see cref="OpenSigned"/>.</summary>
        public void AddSignedMod(string path, string key) => Check(modpacker_add_signed_mod(Handle, Utf8(path), Utf8(key)));

        /// <summary>Adds the mods in this order, but each after those that it needs. Gives those that cannot be loaded.</summary>
        public IReadOnlyList<LeftOut> AddMods(IEnumerable<string> paths)
        {
            var pinned = paths.Select(Utf8).ToList().ConvertAll(path => GCHandle.Alloc(path, GCHandleType.Pinned));
            try
            {
                var addresses = pinned.Select(path => path.AddrOfPinnedObject()).ToArray();
                var leftOut = PackValue.Take(modpacker_add_mods(Handle, addresses, (UIntPtr)addresses.Length, out var it), it);
                return leftOut.AsListOf(LeftOut.Of);
            }
            finally
            {
                pinned.ForEach(path => path.Free());
            }
        }

        /// <summary>The same for each <c>.pack</c> file in a folder, in the order of the mods' names. A missing folder has none.</summary>
        public IReadOnlyList<LeftOut> AddFolder(string folder) =>
            PackValue.Take(modpacker_add_folder(Handle, Utf8(folder), out var it), it).AsListOf(LeftOut.Of);

        /// <summary>Has records be read in a language such as <c>pt-BR</c>. Any code will do, and an empty one goes back to the source.</summary>
        public void SetLanguage(string code) => Check(modpacker_set_language(Handle, Utf8(code)));

        /// <summary>The codes that the game or a mod has translations for.</summary>
        public IReadOnlyList<string> Languages() => PackValue.Take(modpacker_languages(Handle, out var it), it).AsTexts();

        /// <summary>The game, and then its mods.</summary>
        public IReadOnlyList<PackInfo> Packs() => PackValue.Take(modpacker_packs(Handle, out var it), it).AsListOf(PackInfo.Of);

        /// <summary>The name of every table.</summary>
        public IReadOnlyList<string> Tables() => PackValue.Take(modpacker_tables(Handle, out var it), it).AsTexts();

        /// <summary>The path of every file.</summary>
        public IReadOnlyList<string> Paths() => PackValue.Take(modpacker_paths(Handle, out var it), it).AsTexts();

        /// <summary>Reads one record.</summary>
        public PackValue Record(string table, string id) => PackValue.Take(modpacker_record(Handle, Utf8(table), Utf8(id), out var it), it);

        /// <summary>Reads a whole table, by id. Generated code reads one several times as fast.</summary>
        public IReadOnlyDictionary<string, PackValue> Records(string table) =>
            PackValue.Take(modpacker_records(Handle, Utf8(table), out var it), it).AsMap();

        /// <summary>Reads a file.</summary>
        public byte[] File(string path)
        {
            using var stream = OpenFile(path);
            using var bytes = new MemoryStream();
            stream.CopyTo(bytes);
            return bytes.ToArray();
        }

        /// <summary>Streams a file, and cannot seek. Damage throws in place of the last bytes: then throw away what you have read.</summary>
        public Stream OpenFile(string path)
        {
            Check(modpacker_file_open(Handle, Utf8(path), out var it));
            return new PackStream(new Handle(it, modpacker_file_close));
        }

        /// <summary>Where a picture stands in an atlas. The id is the path that it had, and <c>PATH#N</c> for frame N of an animated file.</summary>
        public AtlasFrame Frame(string id) => new AtlasFrame(PackValue.Take(modpacker_frame(Handle, Utf8(id), out var it), it));

        /// <summary>The id is <c>PATH#TAG</c>, or the path alone for all of a file's frames.</summary>
        public AtlasAnimation Animation(string id)
        {
            Check(modpacker_animation(Handle, Utf8(id), out var it));
            return new AtlasAnimation(new Handle(it, modpacker_animation_free));
        }

        /// <summary>The last pack that gives a record, or changes it.</summary>
        public PackInfo OriginOfRecord(string table, string id) =>
            PackInfo.Of(PackValue.Take(modpacker_origin_of_record(Handle, Utf8(table), Utf8(id), out var it), it));

        /// <summary>The same for one field, which may lead into a group or a map, as <c>stats.leap</c> does.</summary>
        public PackInfo OriginOfField(string table, string id, string field) =>
            PackInfo.Of(PackValue.Take(modpacker_origin_of_field(Handle, Utf8(table), Utf8(id), Utf8(field), out var it), it));

        /// <summary>The same for a file.</summary>
        public PackInfo OriginOfFile(string path) => PackInfo.Of(PackValue.Take(modpacker_origin_of_file(Handle, Utf8(path), out var it), it));

        /// <summary>What one mod has done and a later one undoes.</summary>
        public IReadOnlyList<ModCollision> Collisions() =>
            PackValue.Take(modpacker_collisions(Handle, out var it), it).AsListOf(collision => new ModCollision(collision));

        /// <summary>Closes the packs. What has been read stays valid, and so do open streams.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
