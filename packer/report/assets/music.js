// Loop points, and one song at a time.
"use strict";
{
  const songs = [...document.querySelectorAll("audio")];

  /** @param {HTMLAudioElement} audio */
  const loop = (audio) => {
    const [from, to] = [audio.dataset.from, audio.dataset.to].map((ms) => Number(ms) / 1000);
    /** @type {ReturnType<typeof setInterval> | undefined} */
    let timer;
    audio.addEventListener("play", () => {
      clearInterval(timer);
      // `timeupdate` comes only four times a second, which would blur the seam.
      timer = setInterval(() => {
        if (audio.currentTime >= to) audio.currentTime = from;
      }, 10);
    });
    audio.addEventListener("pause", () => clearInterval(timer));
    /** @param {number} seconds */
    const playFrom = (seconds) => {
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
