#nullable enable
using System.Collections.Generic;

namespace Modpacker
{
    /// <summary>What a frame and a slice have in common: a rectangle, and what the artist has marked in it.</summary>
    public abstract class AtlasArea
    {
        private protected AtlasArea(PackValue area)
        {
            X = area["x"].AsPixels();
            Y = area["y"].AsPixels();
            Width = area["width"].AsPixels();
            Height = area["height"].AsPixels();

            PackValue pivot = area["pivot"], border = area["border"];
            if (!pivot.IsNull)
            {
                Pivot = (pivot["x"].AsPixels(), pivot["y"].AsPixels());
            }
            if (!border.IsNull)
            {
                Border = (border["left"].AsPixels(), border["top"].AsPixels(), border["right"].AsPixels(), border["bottom"].AsPixels());
            }
        }

        /// <summary>Its left edge.</summary>
        public int X { get; }

        /// <summary>Its top edge, counted downwards.</summary>
        public int Y { get; }

        /// <summary>Its width.</summary>
        public int Width { get; }

        /// <summary>Its height.</summary>
        public int Height { get; }

        /// <summary>From its corner before any trimming.</summary>
        public (int X, int Y)? Pivot { get; }

        /// <summary>How many pixels at each edge of a nine-patch picture are not stretched.</summary>
        public (int Left, int Top, int Right, int Bottom)? Border { get; }
    }

    /// <summary>Where a picture stands on a page of an atlas.</summary>
    public sealed class AtlasFrame : AtlasArea
    {
        internal AtlasFrame(PackValue frame) : base(frame)
        {
            Page = frame["page"].AsText();
            Left = frame["left"].AsPixels();
            Top = frame["top"].AsPixels();
            FullWidth = frame["full_width"].AsPixels();
            FullHeight = frame["full_height"].AsPixels();
            Slices = frame["slices"].AsListOf(slice => new AtlasSlice(slice));
        }

        /// <summary>The path of the PNG file that holds it.</summary>
        public string Page { get; }

        /// <summary>How many transparent columns were cut from its left.</summary>
        public int Left { get; }

        /// <summary>How many transparent rows were cut from its top.</summary>
        public int Top { get; }

        /// <summary>Its width before it was trimmed.</summary>
        public int FullWidth { get; }

        /// <summary>Its height before it was trimmed.</summary>
        public int FullHeight { get; }

        /// <summary>The rectangles that the artist has marked on it.</summary>
        public IReadOnlyList<AtlasSlice> Slices { get; }
    }

    /// <summary>A slice of an Aseprite file, on its frame before that was trimmed.</summary>
    public sealed class AtlasSlice : AtlasArea
    {
        internal AtlasSlice(PackValue slice) : base(slice) => Name = slice["name"].AsText();

        /// <summary>What the artist calls it.</summary>
        public string Name { get; }
    }
}
