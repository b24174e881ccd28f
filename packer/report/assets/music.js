// Loop points, and one song at a time.
"use strict";
{
  const songs = [...document.querySelectorAll("audio")];

  const isServed = location.protocol.startsWith("http");

  /** A browser cannot seek in a song from a server without ranges. @param {HTMLAudioElement} audio */
  const loadWhole = async (audio) => {
    audio.pause();
    const song = await fetch(audio.src).then((response) => response.blob(), () => undefined);
    if (song) audio.src = URL.createObjectURL(song);
  };

  /** @param {HTMLAudioElement} audio */
  const loop = (audio) => {
    const [from, to] = [audio.dataset.from, audio.dataset.to].map((ms) => Number(ms) / 1000);
    /** @type {ReturnType<typeof setInterval> | undefined} */
    let timer;
    /** @type {Promise<void> | undefined} */
    let download;
    audio.addEventListener("play", () => {
      if (isServed && !download) return playFrom(0);
      clearInterval(timer);
      // `timeupdate` comes only four times a second, which would blur the seam.
      timer = setInterval(() => {
        if (audio.currentTime >= to) audio.currentTime = from;
      }, 10);
    });
    audio.addEventListener("pause", () => clearInterval(timer));
    /** @param {number} seconds */
    const playFrom = async (seconds) => {
      if (isServed) await (download ??= loadWhole(audio));
      audio.currentTime = seconds;
      // It is refused if another song starts first.
      audio.play().catch(() => audio.pause());
    };
    audio.addEventListener("ended", () => from < audio.duration && playFrom(from));
    audio.parentElement?.querySelector("button")?.addEventListener("click", () => playFrom(Math.max(from, to - 2)));
  };

  for (const audio of songs) {
    audio.addEventListener("play", () => songs.forEach((other) => other !== audio && other.pause()));
    if (audio.dataset.to) loop(audio);
  }
}
