// Carries out the commands in a file, and prints what `runner.rs` does.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;
using Modpacker;
using Pond.Data;

internal static class Runner
{
    private static Layers layers = Layers.Open("Pond.pack");

    private static void Main(string[] args)
    {
        using var output = new StreamWriter(Console.OpenStandardOutput(), new UTF8Encoding(false));
        foreach (string line in File.ReadAllLines(args[0]))
        {
            try
            {
                output.WriteLine(Json(CarryOut(line.Split(' '))));
            }
            catch (PackException error)
            {
                output.WriteLine(Json(new { Error = error.Kind, error.Message }));
            }
        }
    }

    private static object? CarryOut(string[] words) => words[0] switch
    {
        "open" => Replace(Layers.Open(words[1])),
        "open_bytes" => Replace(Layers.FromBytes(File.ReadAllBytes(words[1]))),
        "open_signed" => Replace(Layers.OpenSigned(words[1], words[2])),
        "add_mod" => Do(() => layers.AddMod(words[1])),
        "add_mod_bytes" => Do(() => layers.AddModFromBytes(File.ReadAllBytes(words[1]))),
        "add_signed_mod" => Do(() => layers.AddSignedMod(words[1], words[2])),
        "add_mods" => layers.AddMods(words.Skip(1)),
        "add_folder" => layers.AddFolder(words[1]),
        "set_language" => Do(() => layers.SetLanguage(string.Concat(words.Skip(1)))),
        "languages" => layers.Languages(),
        "packs" => layers.Packs(),
        "tables" => layers.Tables(),
        "paths" => layers.Paths(),
        "record" => layers.Record(words[1], words[2]),
        "records" => layers.Records(words[1]),
        "frame" => layers.Frame(words[1]),
        "animation" => Shown(layers.Animation(words[1])),
        "origin_of_record" => layers.OriginOfRecord(words[1], words[2]),
        "origin_of_field" => layers.OriginOfField(words[1], words[2], words[3]),
        "origin_of_file" => layers.OriginOfFile(words[1]),
        "collisions" => layers.Collisions(),
        "file" => Summed(layers.File(words[1])),
        "load" => Checked(words.Length > 1 ? Tables.LoadIn(layers, words[1]) : Tables.Load(layers)),
        _ => throw new ArgumentException(words[0]),
    };

    private static object? Do(Action work)
    {
        work();
        return null;
    }

    private static object? Replace(Layers opened) => Do(() =>
    {
        layers.Dispose();
        layers = opened;
    });

    private static object Shown(AtlasAnimation animation) =>
        new object[] { animation, Enumerable.Range(0, 8).Select(tick => animation.PositionAt(tick * 60)) };

    private static object Summed(byte[] bytes) => new[] { bytes.Length, bytes.Aggregate(0, (sum, next) => ((sum * 31) + next) % 1000003) };

    /// <summary>Each kind of id finds its record.</summary>
    private static Tables Checked(Tables tables)
    {
        var bull = tables.Frogs[FrogId.Bull];
        bool isRight = tables.Levels[bull.Level!.Value].Id == LevelId.Level10
            && tables.Lines[bull.Says![0]] == tables.Lines[new LineId(2)]
            && bull.Effects![0] is Effect.Chain { Value: { Then: Effect.Heal { Value: { Amount: 5 } } } };
        return isRight ? tables : throw new InvalidOperationException();
    }

    private static string Snake(string name) => Regex.Replace(name, "(?<=.)[A-Z]", "_$0").ToLowerInvariant();

    private static string Map(IEnumerable<(string Key, object? Value)> entries) =>
        $"{{{string.Join(",", entries.Select(entry => $"{Json(entry.Key)}:{Json(entry.Value)}"))}}}";

    private static IEnumerable<(string Key, object? Value)> Properties(object? value) =>
        value?.GetType().GetProperties().Select(property => (Snake(property.Name), (object?)property.GetValue(value))) ?? Array.Empty<(string, object?)>();

    private static IEnumerable<(string Key, object? Value)> Entries(IDictionary map) =>
        map.Keys.Cast<object>().Select(key => (key is Enum ? Snake($"{key}") : $"{key}", (object?)map[key]));

    /// <summary>What a variant, an id or a type that holds itself has inside.</summary>
    private static object? Inside(object value) => value.GetType().GetProperty("Value")?.GetValue(value);

    /// <summary>Spells a value of any class as the pack's records do.</summary>
    private static string Json(object? value) => value switch
    {
        null => "null",
        bool flag => flag ? "true" : "false",
        string text => $"\"{Regex.Replace(text, @"[\0-\x1f""\\]", found => $"\\u{(int)found.Value[0]:x4}")}\"",
        double number => number.ToString("R", CultureInfo.InvariantCulture),
        ErrorKind kind => Json((int)kind),
        Enum word => Json(Snake($"{word}")),
        IFormattable whole => whole.ToString(null, CultureInfo.InvariantCulture),
        RowId id => Json(id.Key ?? (object?)id.Number),
        ValueTuple<int, int> point => Json(new { X = point.Item1, Y = point.Item2 }),
        ValueTuple<int, int, int, int> sides => Json(new { Left = sides.Item1, Top = sides.Item2, Right = sides.Item3, Bottom = sides.Item4 }),
        PackValue plain => Json(plain.Kind switch
        {
            PackValueKind.Bool => plain.AsBool(),
            PackValueKind.Int => plain.AsInt(),
            PackValueKind.Float => plain.AsNumber(),
            PackValueKind.Text => plain.AsText(),
            PackValueKind.List => plain.AsList(),
            PackValueKind.Map => plain.AsMap(),
            _ => (object?)null,
        }),
        Tables tables => Map(Properties(tables).Select(table => (table.Key, (object?)Entries((IDictionary)table.Value!).Select(it => new[] { it.Key, it.Value })))),
        IDictionary map => Map(Entries(map)),
        IEnumerable items => $"[{string.Join(",", items.Cast<object?>().Select(Json))}]",
        Effect _ => Map(Properties(Inside(value)).Append(("kind", Snake(value.GetType().Name)))),
        Move.Nap _ => Json("nap"),
        Move _ => Map(new[] { (Snake(value.GetType().Name), Inside(value)) }),
        _ when Inside(value) != null => Json(Inside(value)),
        _ when Properties(value).Any(part => part.Key == "item1") => Json(Properties(value).Select(part => part.Value).Reverse().SkipWhile(part => part == null).Reverse()),
        _ => Map(Properties(value)),
    };
}
