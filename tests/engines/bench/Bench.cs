// Prints how many milliseconds a job takes, each time that it is done.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using Modpacker;

var files = new Dictionary<string, byte[]>();
foreach (string path in args[0] == "json" ? Directory.GetFiles(args[1]) : Array.Empty<string>())
{
    files[Path.GetFileName(path)] = File.ReadAllBytes(path);
}

Func<object> work = args[0] switch
{
    "one" => () => Layers.Open(args[1]).Record(args[2], args[3]),
    "all" => () => Tables.Load(Layers.Open(args[1])),
    _ => () => Json.Load(files),
};

var times = new double[args[0] == "one" ? 21 : 2];
for (int time = 0; time < times.Length; time++)
{
    var clock = Stopwatch.StartNew();
    GC.KeepAlive(work());
    times[time] = clock.Elapsed.TotalMilliseconds;
}
Console.WriteLine(string.Join(" ", times.Select(time => time.ToString(CultureInfo.InvariantCulture))));
