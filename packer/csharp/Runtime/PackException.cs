#nullable enable
using System;

namespace Modpacker
{
    /// <summary>What kind of error it is. Later versions may add kinds.</summary>
    public enum ErrorKind
    {
        /// <summary>A file is missing, or the system cannot read it.</summary>
        Io = 1,
        /// <summary>A file is no pack, or a text is no public key.</summary>
        WrongKind,
        /// <summary>A later modpacker wrote the pack.</summary>
        NewerFormat,
        /// <summary>The pack is cut short or altered.</summary>
        Damaged,
        /// <summary>There is no such table, record or file.</summary>
        NotFound,
        /// <summary>A record does not fit the type that it is read as.</summary>
        Shape,
        /// <summary>A mod does not fit the game, or the pack does not fit generated code.</summary>
        Refused,
        /// <summary>A signature is missing, or does not hold.</summary>
        Signature,
        /// <summary>A text is null, or has a zero character.</summary>
        Argument,
        /// <summary>A fault in modpacker itself.</summary>
        Internal,
    }

    /// <summary>Why a pack cannot be read, or a mod not loaded. Its message is for a player.</summary>
    public sealed class PackException : Exception
    {
        internal PackException(ErrorKind kind, string message) : base(message) => Kind = kind;

        /// <summary>For your code.</summary>
        public ErrorKind Kind { get; }
    }
}
