#nullable enable
using System;
using System.Collections.Generic;

namespace Modpacker
{
    /// <summary>A whole animated file, or one of its tags.</summary>
    public sealed class AtlasAnimation
    {
        /// <summary>It holds a few bytes and no file, so it is left to the collector.</summary>
        private readonly Handle handle;

        internal AtlasAnimation(Handle handle)
        {
            this.handle = handle;

            var fields = new PackValue(Native.modpacker_animation_fields(handle));
            GC.KeepAlive(handle);
            Frames = fields["frames"].AsTexts();
            Durations = fields["durations"].AsListOf(duration => duration.AsInt());
            Direction = fields["direction"].AsText();
            Repeat = fields["repeat"].AsInt();
        }

        /// <summary>Ids for <see cref="Layers.Frame"/>, in the order of the file.</summary>
        public IReadOnlyList<string> Frames { get; }

        /// <summary>How many milliseconds each of those is shown.</summary>
        public IReadOnlyList<long> Durations { get; }

        /// <summary><c>forward</c>, <c>reverse</c>, <c>pingpong</c> or <c>pingpong_reverse</c>.</summary>
        public string Direction { get; }

        /// <summary>How often it is played. 0 is for ever.</summary>
        public long Repeat { get; }

        /// <summary>The position among <see cref="Frames"/> of the one that shows so long after the start.</summary>
        public int PositionAt(long milliseconds) => (int)Native.modpacker_animation_position_at(handle, (ulong)Math.Max(milliseconds, 0));
    }
}
