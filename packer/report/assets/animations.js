// Plays each animation: its frames lie on one another, and one at a time is shown.
"use strict";
{
  const button = /** @type {HTMLButtonElement} */ (document.querySelector("[data-plays]"));
  const animations = [...document.querySelectorAll(".turns")].map((stage) => {
    const frames = [...stage.querySelectorAll("img")];
    const durations = frames.map((frame) => Number(frame.dataset.ms));
    return { frames, durations, round: durations.reduce((sum, ms) => sum + ms, 0), shown: 0 };
  });
  let request = 0;

  /** @param {number} now */
  const draw = (now) => {
    for (const animation of animations) {
      let left = now % animation.round;
      const due = animation.durations.findIndex((ms) => (left -= ms) < 0);
      if (due < 0 || due === animation.shown) continue;

      animation.frames.forEach((frame, position) => (frame.hidden = position !== due));
      animation.shown = due;
    }
    request = requestAnimationFrame(draw);
  };

  /** @param {boolean} plays */
  const setPlaying = (plays) => {
    cancelAnimationFrame(request);
    request = plays ? requestAnimationFrame(draw) : 0;
    button.textContent = plays ? "Pause" : "Play";
  };

  button.addEventListener("click", () => setPlaying(request === 0));
  setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
}
