#nullable enable
using System.Collections.Generic;

namespace Modpacker
{
    /// <summary>The game's pack, or a mod's.</summary>
    public sealed class PackInfo
    {
        private PackInfo(PackValue pack)
        {
            Name = pack["name"].AsText();
            Version = pack["version"].AsTextOrNull();
            Skipped = pack["skipped"].AsTexts();
        }

        /// <summary>The game's or the mod's name.</summary>
        public string Name { get; }

        /// <summary>Its version, if it has one.</summary>
        public string? Version { get; }

        /// <summary>For a log: a sentence for each change that had nothing to act on.</summary>
        public IReadOnlyList<string> Skipped { get; }

        /// <summary>Its name.</summary>
        public override string ToString() => Name;

        internal static PackInfo Of(PackValue pack) => new PackInfo(pack);
    }

    /// <summary>A mod that is not loaded.</summary>
    public sealed class LeftOut
    {
        private LeftOut(PackValue mod)
        {
            Path = mod["path"].AsText();
            Kind = (ErrorKind)mod["kind"].AsInt();
            Message = mod["message"].AsText();
        }

        /// <summary>Its pack.</summary>
        public string Path { get; }

        /// <summary>Why, for your code.</summary>
        public ErrorKind Kind { get; }

        /// <summary>Why, for a player.</summary>
        public string Message { get; }

        /// <summary>Its message.</summary>
        public override string ToString() => Message;

        internal static LeftOut Of(PackValue mod) => new LeftOut(mod);
    }

    /// <summary>A field, a record or a file that mods disagree about.</summary>
    public sealed class ModCollision
    {
        internal ModCollision(PackValue collision)
        {
            Table = collision["table"].AsTextOrNull();
            Id = collision["id"].AsText();
            Field = collision["field"].AsTextOrNull();
            Mods = collision["mods"].AsTexts();
            Message = collision["message"].AsText();
        }

        /// <summary>Null for a file.</summary>
        public string? Table { get; }

        /// <summary>The record's id, or the file's path.</summary>
        public string Id { get; }

        /// <summary>A path with dots. Null for a file, and for a record as a whole.</summary>
        public string? Field { get; }

        /// <summary>In load order. The last one counts.</summary>
        public IReadOnlyList<string> Mods { get; }

        /// <summary>A sentence for a log.</summary>
        public string Message { get; }

        /// <summary>Its message.</summary>
        public override string ToString() => Message;
    }
}
