import { formatBytes } from '../../../model/bytes.js'
import { MAX_HISTORY_POINTS, type ResourceGroup, type ResourceKind } from '../../../model/memory.js'
import type { Finding } from '../../report-types.js'
import type { Growth } from '../growth.js'
import { counted, forEngine, type Setting } from './rule.js'

/** `count` and `bytes` are what it grew by. The name is that of the group which grew most. */
export interface Leak extends ResourceGroup {
  otherNames: number
  growth: Growth
}

const FREED_BY: Record<ResourceKind, Record<string, string>> = {
  texture: {
    'three.js':
      'Call dispose() on each texture or render target that you drop; removing its mesh frees nothing.',
    'Babylon.js': 'Call dispose() on each texture that you drop, or mesh.dispose(false, true).',
    PixiJS:
      'Call destroy(true) on each texture that you drop, or Assets.unload() if Assets loaded it.',
    PlayCanvas: 'Call destroy() on each texture that you drop.',
  },
  buffer: {
    'three.js':
      'Call dispose() on each geometry and InstancedMesh that you drop; removing a mesh frees nothing.',
    'Babylon.js': 'Call dispose() on each mesh that you drop.',
    PixiJS: 'Call destroy() on each Graphics that you drop, and destroy(true) on each geometry.',
    PlayCanvas: 'Call destroy() on each mesh that you drop.',
  },
  renderbuffer: {
    'three.js': 'Call dispose() on each render target that you drop.',
    'Babylon.js': 'Call dispose() on each render target texture that you drop.',
  },
  program: {
    'three.js':
      'Call dispose() on each material that you drop, and put values that vary in uniforms.',
    'Babylon.js':
      'Call dispose(true) on each material that you drop, and put values that vary in uniforms.',
  },
  canvas: {},
}

export function leakWords(leak: Leak, setting: Setting): Pick<Finding, 'message' | 'advice'> {
  const { kind, name, otherNames, count, bytes, growth } = leak
  const others = otherNames > 0 ? ` and ${otherNames} more from the same line` : ''
  const amount = [count > 0 && counted(count, kind), bytes > 0 && formatBytes(bytes)]
  return {
    message:
      `"${name}"${others} ${others ? 'keep' : 'keeps'} growing, by ${rateOf(leak)}: ` +
      `${amount.filter(Boolean).join(' and ')} in ${growth.frames} frames`,
    advice: forEngine(setting, FREED_BY[kind]) ?? rawAdvice(kind, setting),
  }
}

function rateOf({ kind, count, bytes, growth: { rises, frames } }: Leak): string {
  // A long history is thinned, and its rises are then no longer the page's own.
  const isStepwise = frames > 2 * rises && rises < MAX_HISTORY_POINTS - 1
  const times = isStepwise ? rises : frames
  const each =
    bytes > 0 ? formatBytes(bytes / times) : counted(Number((count / times).toPrecision(2)), kind)
  return isStepwise ? `${each} at a time, ${rises} times` : `${each} a frame`
}

function rawAdvice(kind: ResourceKind, { isWebGPU }: Setting): string {
  if (isWebGPU && kind === 'program') return 'Make each pipeline once, and keep it.'
  const call = isWebGPU ? 'destroy()' : `gl.delete${kind[0].toUpperCase()}${kind.slice(1)}()`
  return `Reuse one, or call ${call} on each that you are done with. A cache needs a limit.`
}
