// The portrait, the background and the music of a moment.
import type { Compiler } from "./compiler.ts";
import { byId } from "./dom.ts";
import { playMusic, stopMusic } from "./music.ts";
import type { Moment, StageAsset } from "./types.ts";

const sound = byId("sound", HTMLInputElement);
let latestRequest = 0;

export async function showStage(compiler: Compiler, { portrait, background, music }: Moment["stage"]) {
  const request = (latestRequest += 1);
  const url = async (asset: StageAsset | null) => (asset?.file ? compiler.url(asset.file) : "");
  const [portraitUrl, backgroundUrl] = [await url(portrait), await url(background)];
  if (request !== latestRequest) return;

  const backdrop = byId("background", HTMLImageElement);
  backdrop.hidden = !backgroundUrl;
  if (backgroundUrl) backdrop.src = backgroundUrl;
  const face = byId("face", HTMLImageElement);
  byId("portrait").hidden = !portraitUrl;
  if (portraitUrl) face.src = portraitUrl;
  const frame = portrait?.frame;
  face.className = frame ? "frame-of-strip" : "";
  face.style.objectPosition = frame ? `${(100 * frame[0]) / (frame[1] - 1)}% 0` : "";
  const absent = [portrait, background, music].flatMap((it) => (it && !it.file ? [it.name] : []));
  byId("absent").textContent = absent.length ? `Not in this mod: ${absent.join(", ")}` : "";

  const isMidi = music?.file?.endsWith(".mid");
  byId("song").textContent = music?.file ? `♪ ${music.name}${isMidi ? ", in plain tones" : ""}` : "";
  const follow = () => {
    if (sound.checked && music?.file) playMusic(compiler, music.file).catch(() => (byId("song").textContent = `This browser cannot play ${music.name}.`));
    else stopMusic();
  };
  sound.onchange = follow;
  follow();
}
