// The one line that makes each fix, in the page's engine and version.

import type { Fault } from '../../model/fixes.js'
import { scaledValue } from '../../model/shader-split.js'
import { forEngine, lacks, type Setting } from '../findings/rules/rule.js'

/** What a pass is for, by the names that the engines' adapters give. */
const JOBS = {
  shadow: /shadow/i,
  scene: /^main scene/,
  transmission: /^transmission/,
  mirror: /^(reflection(?! probe)|refraction|Reflector)/,
  drei: /^(MeshReflectorMaterial|MeshTransmissionMaterial|ContactShadows|CubeCamera)( #\d+)?$/,
  portal: /^RenderTexture( #\d+)?$/,
  probe: /^(cube camera|reflection probe)/,
  // Not one step of a pass, which can't be turned off by itself.
  effect: /^(post-processing|.*(Pass|Effect)\b)(?![,.])/,
  filter: /^filter| filter\b/,
  canvas: /^canvas$/,
}
type Job = keyof typeof JOBS
/** The first engine that has a line for the job, or else for any, gives it. */
type Lines = Record<string, Partial<Record<Job | 'any', string | false>>>

/** Their paths end in a material, unless they have its name apart. */
const OF_MATERIALS: Fault['kind'][] = ['hidden-scope', 'hidden-draws', 'back-faces']
const ON_DEMAND = 'If it is read on demand, as for picking, draw it only then.'
/** Hiding an object takes it out of all passes. */
const OUT_OF_SIGHT = 'while it, and any shadow or reflection of it, is out of sight.'
const IF_CLOSED = 'unless any pass also sees it from behind or inside.'

export const NO_SAMPLES =
  'Create the context with antialias: false and targets with no samples, or smooth the edges in a last pass.'

export function adviceFor(fault: Fault, setting: Setting): string {
  const isOfMaterial = OF_MATERIALS.includes(fault.kind) && !('name' in fault && fault.name)
  const names = 'path' in fault ? fault.path.slice(1, isOfMaterial ? -1 : undefined) : []
  const job = (Object.keys(JOBS) as Job[]).find((each) =>
    names.some((name) => JOBS[each].test(name)),
  )
  const lines = linesFor(fault, setting)
  const ofEngines = [...setting.engines, 'any'].flatMap((name) =>
    Object.hasOwn(lines, name) ? lines[name] : [],
  )
  return ofEngines.map((each) => each[job ?? 'any'] || each.any).find(Boolean) as string
}

/** `ratio` may be an expression. */
export function lowerRatioAdvice(ratio: number | string, setting: Setting): string {
  const inverse = typeof ratio === 'string' ? `1 / ${ratio}` : Number((1 / ratio).toFixed(2))
  const advice = {
    'three.js': lacks(setting, 'setPixelRatio')
      ? `Make the renderer with devicePixelRatio: ${ratio}.`
      : `Cap it with renderer.setPixelRatio(${ratio}), before any composer is made.`,
    // Its level is the size of a drawn pixel, and so the ratio's inverse.
    'Babylon.js': `Raise the scaling level, to draw fewer pixels: engine.setHardwareScalingLevel(${inverse}).`,
    PlayCanvas: `Cap it with graphicsDevice.maxPixelRatio = ${ratio}.`,
    PixiJS: `Give the renderer the options resolution: ${ratio} and autoDensity: true.`,
    'MapLibre GL': `Cap it with map.setPixelRatio(${ratio}).`,
    'deck.gl': `Give the Deck useDevicePixels: ${ratio}.`,
  }
  return (
    forEngine(setting, advice) ??
    `Give the canvas fewer pixels: ${ratio} for each CSS pixel of its size on the page.`
  )
}

function fewerTurns({ bound, scale }: Extract<Fault, { kind: 'loop-count' }>): string {
  const { kind, name, value } = bound
  if (value === null) return `Set the ${kind} ${name} to ${scale * 100}% of its value.`
  const change = `${scaledValue(value, scale)} instead of ${value}`
  if (kind === 'number') return `Give the loop ${change}.`
  return kind === 'parameter' ? `Pass ${change} as ${name}.` : `Set ${name} to ${change}.`
}

function linesFor(fault: Fault, setting: Setting): Lines {
  switch (fault.kind) {
    case 'repeated-pass':
      return {
        'three.js': {
          shadow:
            'Set renderer.shadowMap.autoUpdate = false, and its needsUpdate = true once as each frame begins.',
          canvas: `Remove the render() to the canvas that a later one clears away. ${ON_DEMAND}`,
        },
        'Babylon.js': {
          canvas: `Remove the scene.render() that a later one clears away. ${ON_DEMAND}`,
        },
        any: {
          canvas: `Remove the draws that are cleared away. ${ON_DEMAND}`,
          any: 'Draw it only ahead of the pass that reads it.',
        },
      }
    case 'unread-pass':
    case 'overwritten-pass':
      return {
        'three.js': {
          shadow: 'Set castShadow = false on that light.',
          scene: 'Set enabled = false on its RenderPass.',
          effect: 'Set enabled = false on that pass.',
          probe: "Stop calling that CubeCamera's update().",
        },
        'Babylon.js': {
          shadow: 'Set shadowEnabled = false on that light.',
          effect: 'Detach it with camera.detachPostProcess().',
          any: `Take it out of scene.customRenderTargets. ${ON_DEMAND}`,
        },
        any: {
          any: `Stop drawing it. ${ON_DEMAND}`,
        },
      }
    case 'unchanged-pass':
      return {
        'three.js': {
          shadow:
            "Set that light's shadow.autoUpdate = false, and shadow.needsUpdate = true at the start and when something moves.",
          probe: "Call that CubeCamera's update() only when something moves.",
        },
        'Babylon.js': {
          shadow:
            'Set shadowGenerator.getShadowMap().refreshRate = 0, and call its resetRefreshCounter() when something moves.',
          any: "Set that texture's refreshRate = 0, and call its resetRefreshCounter() when something in it changes.",
        },
        PlayCanvas: {
          shadow:
            "Set that light's shadowUpdateMode = pc.SHADOWUPDATE_THISFRAME, and again when something moves.",
        },
        PixiJS: {
          filter: lacks(setting, 'cacheAsTexture')
            ? 'Draw the filtered container once, with renderer.generateTexture(), and show that in a Sprite.'
            : 'Call cacheAsTexture(true) on a parent of the filtered container, and updateCacheTexture() when that changes.',
        },
        any: { any: 'Draw it once, and again only when what it shows has changed.' },
      }
    case 'unchanged-upload':
      return {
        'three.js': { any: 'Set its needsUpdate only when its data has changed.' },
        'Babylon.js': {
          any: `Call its ${fault.isBuffer ? 'updateVerticesData()' : 'update()'} only when its data has changed.`,
        },
        PixiJS: { any: 'Call its update() only when its data has changed.' },
        any: { any: 'Upload it only when its data has changed.' },
      }
    case 'idle-redraw':
      return {
        'three.js': {
          any: 'Stop the loop, and call render() when something changes. In react-three-fiber, set frameloop="demand".',
        },
        'Babylon.js': {
          any: 'Call engine.stopRenderLoop() while nothing moves, and runRenderLoop() on input.',
        },
        PlayCanvas: {
          any: 'Set app.autoRender = false, and app.renderNextFrame = true when something changes.',
        },
        PixiJS: {
          any: 'Give the application autoStart: false, and call app.render() when something changes.',
        },
        Phaser: { any: 'Call game.loop.sleep() while nothing moves, and wake() on input.' },
        'MapLibre GL': { any: 'Call map.triggerRepaint() only while something moves.' },
        'Mapbox GL': { any: 'Call map.triggerRepaint() only while something moves.' },
        CesiumJS: { any: 'Set scene.requestRenderMode = true.' },
        any: { any: 'Ask for a frame only when something has changed.' },
      }
    case 'hidden-scope':
      return {
        'three.js': {
          shadow: 'Set castShadow = false on it, unless its shadow shows from another view.',
          canvas: `Set visible = false on it ${OUT_OF_SIGHT}`,
          scene: `Set visible = false on it ${OUT_OF_SIGHT}`,
          any: "Leave it out of this pass alone, as with a layer that the pass's camera lacks.",
        },
        'Babylon.js': {
          shadow:
            'Call shadowGenerator.removeShadowCaster() for it, unless its shadow shows from another view.',
          canvas: `Call setEnabled(false) on it ${OUT_OF_SIGHT}`,
          scene: `Call setEnabled(false) on it ${OUT_OF_SIGHT}`,
          mirror: "Take it out of that texture's renderList.",
          probe: "Take it out of that probe's renderList.",
        },
        PlayCanvas: { any: `Set enabled = false on its entity ${OUT_OF_SIGHT}` },
        PixiJS: { any: 'Set visible = false on it while it is out of sight.' },
        Phaser: { any: 'Call setVisible(false) on it while it is out of sight.' },
        'MapLibre GL': {
          any: "Set that layer's visibility to 'none' while it is out of sight, or give it a zoom range.",
        },
        any: { any: 'Skip it in this pass while it is out of sight.' },
      }
    case 'hidden-draws':
      return {
        'three.js': {
          any: 'Leave frustumCulled on for those meshes, and set visible = false on any that are hidden in all passes.',
        },
        'Babylon.js': {
          any: 'Leave alwaysSelectAsActiveMesh off for those meshes, and call setEnabled(false) on any that are hidden in all passes.',
        },
        PixiJS: {
          any: 'Set visible = false on those that are off screen, or have them culled with cullable = true.',
        },
        any: { any: 'Cull them: skip a draw whose bounds are outside the view, or hidden.' },
      }
    case 'reversed-order':
      return {
        'three.js': {
          any: 'Draw them from the front: leave renderer.sortObjects on, and give the nearest the lowest renderOrder.',
        },
        'Babylon.js': {
          any: 'Call scene.setRenderingOrder(0, RenderingGroup.frontToBackSortCompare).',
        },
        any: { any: 'Draw them in the opposite order, from the front to the back.' },
      }
    case 'drawn-early':
      return {
        'three.js': { any: 'Give it a higher renderOrder than the other opaque meshes.' },
        any: { any: 'Draw it after the other opaque objects.' },
      }
    case 'back-faces':
      return {
        'three.js': {
          shadow: `Give its material shadowSide: THREE.FrontSide, ${IF_CLOSED}`,
          any: `Give its material side: THREE.FrontSide (and shadowSide: THREE.DoubleSide, to keep its shadow), ${IF_CLOSED}`,
        },
        'Babylon.js': { any: `Set backFaceCulling = true on its material, ${IF_CLOSED}` },
        PlayCanvas: { any: `Set cull = pc.CULLFACE_BACK on its material, ${IF_CLOSED}` },
        any: {
          any: setting.isWebGPU
            ? `Give its pipeline primitive: { cullMode: 'back' }, ${IF_CLOSED}`
            : `Draw it with gl.enable(gl.CULL_FACE) and gl.cullFace(gl.BACK), ${IF_CLOSED}`,
        },
      }
    case 'oversized-texture':
      return {
        any: {
          any: `Make it ${fault.to.join('×')}, unless it is also seen from nearer, or on a sharper screen.`,
        },
      }
    case 'unused-resource':
      return { any: { any: 'Make it only once it is needed.' } }
    case 'target-size': {
      const [[width, height], scale] = [fault.to, Number((fault.to[0] / fault.from[0]).toFixed(3))]
      return {
        'three.js': {
          shadow: `Call shadow.mapSize.set(${width}, ${height}) on that light, before its first frame.`,
          transmission:
            !lacks(setting, 'transmissionResolutionScale') &&
            `Set renderer.transmissionResolutionScale = ${scale}.`,
          drei: `Give it resolution={${width}}.`,
          portal: `Give it width={${width}} and height={${height}}.`,
          mirror: `Give it textureWidth: ${width} and textureHeight: ${height}.`,
          probe: `Make its WebGLCubeRenderTarget with a size of ${width}.`,
        },
        'Babylon.js': { shadow: `Make its ShadowGenerator with a size of ${width}.` },
        PlayCanvas: { shadow: `Set that light's shadowResolution = ${width}.` },
        any: { any: `Make its target ${width}×${height}.` },
      }
    }
    case 'loop-count':
      return { any: { any: fewerTurns(fault) } }
    case 'shader-call':
      return {
        any: {
          any: fault.result
            ? `Have it return ${fault.result} at once.`
            : 'Leave out the calls to it.',
        },
      }
    case 'samples':
      if (fault.isCanvas) {
        return {
          'Babylon.js': { any: 'Pass false for antialias, as in new Engine(canvas, false).' },
          'three.js': { any: 'Make the renderer with antialias: false.' },
          PixiJS: { any: 'Give the renderer antialias: false.' },
          Phaser: { any: 'Give the game antialiasGL: false.' },
          PlayCanvas: { any: 'Give the graphics device antialias: false.' },
          any: { any: 'Create the context with antialias: false.' },
        }
      }
      return {
        postprocessing: { any: 'Give the EffectComposer multisampling: 0.' },
        'three.js': {
          transmission: NO_SAMPLES,
          portal: 'Give it samples={0}.',
          mirror: !setting.isWebGPU && 'Make it with the option multisample: 0.',
          any: setting.isWebGPU
            ? 'Make the renderer with antialias: false.'
            : 'Give its render target samples: 0.',
        },
        PlayCanvas: { canvas: 'Give the graphics device antialias: false.' },
        'Babylon.js': { any: 'Set samples = 1 on that texture or pipeline.' },
        any: {
          any: setting.isWebGPU
            ? 'Draw straight to its resolve target, with pipelines of one sample.'
            : 'Draw straight to a target with no samples.',
        },
      }
    case 'pixel-ratio': {
      // Other screens may have a use for the pixels that this one can't show.
      const ratio =
        fault.to === fault.screenRatio ? `Math.min(devicePixelRatio, ${fault.from})` : fault.to
      return { any: { any: lowerRatioAdvice(ratio, setting) } }
    }
  }
}
