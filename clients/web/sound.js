// Short tunes, made on the spot so that the page needs no audio files.

import { settings } from "./device.js";

const TUNES_HZ = {
  MARK_X: [520],
  MARK_O: [415],
  board: [520, 780],
  attention: [660, 880],
  end: [392, 494, 587, 784],
};
const NOTE_SECONDS = 0.09;

/** @type {AudioContext | undefined} */
let audio;

/** Browsers let sound start only from a tap or a key, so each of those calls this. */
export function unlockSound() {
  if (!settings().sound) return;
  audio ??= new AudioContext();
  audio.resume();
}

/** @param {keyof typeof TUNES_HZ} tune */
export function playSound(tune) {
  if (!audio || !settings().sound) return;
  for (const [index, frequency] of TUNES_HZ[tune].entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const end = start + 2 * NOTE_SECONDS;
    const note = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.16, start).exponentialRampToValueAtTime(0.001, end);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(end);
  }
}
