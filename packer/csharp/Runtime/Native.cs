#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Modpacker
{
    /// <summary>The functions of <c>modpacker.h</c>. Most give an error for <see cref="Check"/>.</summary>
    internal static class Native
    {
        private const string Library = "modpacker_reader";
        private const CallingConvention C = CallingConvention.Cdecl;

        internal static byte[] Utf8(string text)
        {
            if (text == null || text.Contains('\0'))
            {
                throw new PackException(ErrorKind.Argument, "a text is null, or has a zero character");
            }
            return Encoding.UTF8.GetBytes(text + "\0");
        }

        // It is unsafe because the text stands in the library's memory, which has so many bytes there.
        internal static unsafe string Text(IntPtr bytes, UIntPtr length) =>
            length == UIntPtr.Zero ? "" : Encoding.UTF8.GetString((byte*)bytes, checked((int)length));

        internal static void Check(IntPtr error)
        {
            if (error != IntPtr.Zero)
            {
                throw Take(error);
            }
        }

        private static PackException Take(IntPtr error)
        {
            var kind = (ErrorKind)Marshal.ReadInt32(error);
            var message = Marshal.PtrToStringUTF8(Marshal.ReadIntPtr(error, IntPtr.Size));
            modpacker_error_free(error);
            return new PackException(kind, message);
        }

        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_open(byte[] path, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_open_bytes(in byte bytes, UIntPtr size, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_open_signed(byte[] path, byte[] key, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_clone(Handle layers, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_add_mod(Handle layers, byte[] path);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_add_mod_bytes(Handle layers, in byte bytes, UIntPtr size);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_add_signed_mod(Handle layers, byte[] path, byte[] key);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_add_mods(Handle layers, IntPtr[] paths, UIntPtr count, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_add_folder(Handle layers, byte[] folder, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_set_language(Handle layers, byte[] code);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_record(Handle layers, byte[] table, byte[] id, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_records(Handle layers, byte[] table, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_frame(Handle layers, byte[] id, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_tables(Handle layers, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_paths(Handle layers, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_languages(Handle layers, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_packs(Handle layers, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_collisions(Handle layers, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_origin_of_record(Handle layers, byte[] table, byte[] id, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_origin_of_field(Handle layers, byte[] table, byte[] id, byte[] field, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_origin_of_file(Handle layers, byte[] path, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_animation(Handle layers, byte[] id, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_animation_fields(Handle animation);
        [DllImport(Library, CallingConvention = C)] internal static extern UIntPtr modpacker_animation_position_at(Handle animation, ulong milliseconds);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_file_open(Handle layers, byte[] path, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] internal static extern ulong modpacker_file_size(Handle file);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_file_read(Handle file, ref byte buffer, UIntPtr size, out UIntPtr count);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr modpacker_cells(Handle layers, byte[] table, byte[] shape, byte hasNumberIds, out IntPtr result);
        [DllImport(Library, CallingConvention = C)] internal static extern void modpacker_cells_arrays(IntPtr cells, out CellArrays arrays);
        [DllImport(Library, CallingConvention = C)] internal static extern void modpacker_close(IntPtr layers);
        [DllImport(Library, CallingConvention = C)] internal static extern void modpacker_animation_free(IntPtr animation);
        [DllImport(Library, CallingConvention = C)] internal static extern void modpacker_file_close(IntPtr file);
        [DllImport(Library, CallingConvention = C)] internal static extern void modpacker_cells_free(IntPtr cells);
        [DllImport(Library, CallingConvention = C)] internal static extern void modpacker_value_free(IntPtr value);
        [DllImport(Library, CallingConvention = C)] internal static extern void modpacker_error_free(IntPtr error);
    }

    /// <summary>Something of the library's, which is freed once no thread uses it.</summary>
    internal sealed class Handle : SafeHandle
    {
        private readonly Action<IntPtr> free;

        internal Handle(IntPtr address, Action<IntPtr> free) : base(IntPtr.Zero, ownsHandle: true)
        {
            this.free = free;
            SetHandle(address);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            free(handle);
            return true;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeValue
    {
        public long Integer;
        public double Number;
        public IntPtr Text;
        public UIntPtr Length;
        public IntPtr Key;
        public UIntPtr KeyLength;
        public IntPtr Items;
        public UIntPtr Count;
        public PackValueKind Kind;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct CellArrays
    {
        public IntPtr Kinds;
        public IntPtr Contents;
        public UIntPtr Count;
        public IntPtr Text;
        public UIntPtr Length;
    }
}
