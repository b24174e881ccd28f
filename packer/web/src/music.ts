// Plays one song at a time, in a loop. No browser plays MIDI, so its notes are sounded as plain tones.
import { Midi } from "@tonejs/midi";
import type { Compiler } from "./compiler.ts";

/** How far ahead the notes are handed to the browser, in seconds. */
const AHEAD = 2;
const LOUDNESS = 0.06;

let playing: { file: string; stop?: () => void } | undefined;

export function stopMusic() {
  playing?.stop?.();
  playing = undefined;
}

export async function playMusic(compiler: Compiler, file: string) {
  if (playing?.file === file) return;
  stopMusic();
  const song: typeof playing = { file };
  playing = song;
  if (file.endsWith(".mid")) {
    const midi = new Midi(await (await compiler.file(file)).arrayBuffer());
    if (playing === song) song.stop = playNotes(midi);
    return;
  }
  const audio = new Audio(await compiler.url(file));
  if (playing !== song) return;
  [audio.loop, song.stop] = [true, audio.pause.bind(audio)];
  await audio.play().catch((error: unknown) => {
    if (playing === song) throw error;
  });
}

function playNotes(midi: Midi) {
  const notes = midi.tracks.filter((track) => !track.instrument.percussion).flatMap((track) => track.notes);
  const [context, length] = [new AudioContext(), Math.max(midi.duration, AHEAD)];
  let handedOver = 0;
  const handOver = () => {
    const until = context.currentTime + AHEAD;
    for (const { time, duration, velocity, midi: key } of notes) {
      const at = time + length * Math.ceil((handedOver - time) / length);
      if (at >= until) continue;
      const tone = new OscillatorNode(context, { type: "triangle", frequency: 440 * 2 ** ((key - 69) / 12) });
      const volume = new GainNode(context, { gain: 0 });
      volume.gain.setTargetAtTime(velocity * LOUDNESS, at, 0.005).setTargetAtTime(0, at + duration, 0.04);
      tone.connect(volume).connect(context.destination);
      tone.start(at);
      tone.stop(at + duration + 0.3);
    }
    handedOver = until;
  };
  handOver();
  const timer = setInterval(handOver, (AHEAD * 1000) / 4);
  return () => {
    clearInterval(timer);
    void context.close();
  };
}
