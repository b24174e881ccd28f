#nullable enable
using System;
using System.IO;
using System.Runtime.InteropServices;

namespace Modpacker
{
    /// <summary>A file of a pack that is being read.</summary>
    internal sealed class PackStream : Stream
    {
        private readonly Handle handle;
        private long position;

        internal PackStream(Handle handle) => this.handle = handle;

        public override bool CanRead => !handle.IsClosed;

        public override bool CanSeek => false;

        public override bool CanWrite => false;

        public override long Length => (long)Native.modpacker_file_size(handle);

        public override long Position
        {
            get => position;
            set => throw new NotSupportedException();
        }

        public override int Read(byte[] buffer, int offset, int count) => Read(buffer.AsSpan(offset, count));

        public override int Read(Span<byte> buffer)
        {
            Native.Check(Native.modpacker_file_read(handle, ref MemoryMarshal.GetReference(buffer), (UIntPtr)buffer.Length, out var count));
            position += (long)count;
            return (int)count;
        }

        public override void Flush()
        {
        }

        public override long Seek(long offset, SeekOrigin origin) => throw new NotSupportedException();

        public override void SetLength(long value) => throw new NotSupportedException();

        public override void Write(byte[] buffer, int offset, int count) => throw new NotSupportedException();

        protected override void Dispose(bool disposing)
        {
            if (disposing)
            {
                handle.Dispose();
            }
            base.Dispose(disposing);
        }
    }
}
