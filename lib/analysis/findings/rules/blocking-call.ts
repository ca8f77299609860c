import type { EngineCall } from '../../../model/scope-info.js'
import { forEngine, lacks, type Rule, type Setting } from './rule.js'

const READ_LATER: Record<string, [needs: EngineCall, advice: string]> = {
  'three.js': ['readRenderTargetPixelsAsync', 'renderer.readRenderTargetPixelsAsync()'],
  PlayCanvas: ['texture.read', 'texture.read() or picker.getSelectionAsync()'],
  CesiumJS: ['pickAsync', 'scene.pickAsync()'],
}
/** On WebGL, deck.gl's pickObjectAsync() waits just as long. */
const PICK_LESS = {
  'deck.gl':
    'If this is picking, make only the layers that need it pickable, and pick less often. Each move of the pointer picks.',
}
const DEBUG_CHECK = 'It waits for all the work before it. Leave it out, except when debugging.'
const ADVICE: Record<string, string> = {
  getError: DEBUG_CHECK,
  finish: DEBUG_CHECK,
  checkFramebufferStatus: 'Check a framebuffer once, as it is made while loading.',
  clientWaitSync: 'Pass a timeout of 0, and ask again in a later frame.',
  getBufferSubData:
    'Put a fenceSync() after the work, and read the buffer once that has signalled.',
  getParameter: 'Ask once and keep the answer, or keep a copy of the state that you set.',
}

export const blockingCall: Rule = (
  { causes: [{ call = '' }], subject, calls, ns },
  when,
  setting,
) => {
  const { gpuMs } = setting
  const isBehindGpu = when === 'every frame' && gpuMs !== null && gpuMs * 1e6 > ns / 2
  const advice = adviceFor(call, setting)
  return {
    what: `waiting in ${subject.endsWith(')') ? subject : `${subject}()`}${calls > 1 ? `, ${calls} calls` : ''}`,
    remarks: [isBehindGpu && "mostly for the GPU's own work"],
    advice: isBehindGpu ? `${advice} That frees the main thread; the GPU's work stays.` : advice,
  }
}

function adviceFor(call: string, setting: Setting): string {
  const ofPicking = /^(readPixels|getBufferSubData)$/.test(call) && forEngine(setting, PICK_LESS)
  if (ofPicking) return ofPicking
  if (Object.hasOwn(ADVICE, call)) return ADVICE[call]
  if (call !== 'readPixels') return 'Ask once, as the program is made, and keep the answer.'
  const later = forEngine(setting, READ_LATER)
  if (later && !lacks(setting, later[0])) return `Read without waiting: ${later[1]}.`
  return setting.engines.length > 0
    ? 'Read fewer pixels, and less often: not in each frame, nor at each move of the pointer.'
    : 'Read into a PIXEL_PACK_BUFFER, and fetch that once a fenceSync() has signalled.'
}
