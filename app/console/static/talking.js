// Hold-to-talk with the browser's own microphone, for a robot that has none.

const RATE = 16000, LONGEST = 29;

/** Records until `released` settles, and gives 16-bit samples. */
export async function record(released) {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
  const recorder = new MediaRecorder(stream);
  const recorded = new Promise((resolve) => { recorder.ondataavailable = (event) => resolve(event.data); });
  recorder.start();
  await released;
  recorder.stop();
  const file = await (await recorded).arrayBuffer();
  for (const track of stream.getTracks()) track.stop();
  const sound = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(file);
  return Int16Array.from(sound.getChannelData(0).subarray(0, LONGEST * RATE), (sample) => 32767 * Math.max(-1, Math.min(1, sample)));
}
