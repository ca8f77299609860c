// Names three.js's passes for their jobs. It tells nobody what a target is for, so that is worked
// out from who draws to it, and when.

import { runningPass } from '../origins/calls.js'
import type { EngineNames, Foreign, PassTrace } from '../scopes/engine-names.js'
import { GpuEngineNames } from '../webgpu/engine-names.js'
import {
  MAIN_SCENE,
  materialName,
  nearestName,
  POST_PROCESSING,
  shadowMapName,
} from './given-names.js'
import { wordsOf } from './support/words.js'

const LINEAR_MIPMAP_LINEAR_FILTER = 1008
const COMPOSER_BUFFER = /^EffectComposer\.rt[12]$/
/** What the renderers call a light's targets, whichever light it is. */
const SHADOW_TEXTURE = /^(\.shadowMap|(Point ?)?Shadow( \/ |Map$|DepthTexture$))/
/** What pmndrs postprocessing calls its targets, whichever effect they serve. */
const EFFECT_TEXTURE =
  /^(Luminance$|(EffectComposer|\w+Pass|(Up|Down)sampling|AO|Bloom|Blur|DoF|GodRays|Luminance|Outline|SMAA|TiltShift)\.)/
/** The uniforms through which mirrors and water read what they have drawn. */
const MIRROR_UNIFORMS = {
  mirrorSampler: 'reflection',
  tReflectionMap: 'reflection',
  tRefractionMap: 'refraction',
  tDiffuse: undefined,
}

/** Leaves a pass's name to the line that made it. */
const BY_OWNER = ''

/** A running call of `render()`. */
interface Render {
  /** A scene, or the one mesh of a full-screen effect. */
  root: Foreign
  camera: Foreign
  /** The target that its caller had set. */
  target: Foreign
}

export class ThreePasses {
  /** The pass or effect of pmndrs postprocessing that is running. */
  effect: string | undefined
  /** What the app made for that. */
  effectThings: object[] = []
  readonly #renderer: Foreign
  readonly #names: EngineNames
  /** Outermost first. Mirrors, and the node renderer's shadows, render in the middle of a render. */
  readonly #renders: Render[] = []
  /** Set while WebGLRenderer draws their shadows. */
  #lights: Foreign[] | undefined
  #computeNode: Foreign
  /** By target. Null if it has no job of its own that can be known. */
  readonly #jobs = new WeakMap<object, string | null>()
  readonly #lightOfTarget = new WeakMap<object, WeakRef<object>>()
  readonly #soughtMirrors = new WeakSet<object>()
  readonly #composerBuffers = new WeakSet<object>()

  constructor(renderer: Foreign, names: EngineNames, afterRender: () => void) {
    this.#renderer = renderer
    this.#names = names
    names.during(
      renderer,
      renderer._renderScene ? '_renderScene' : 'render',
      (_, [root, camera]) => this.#renders.push({ root, camera, target: this.#target() }),
      () => (this.#renders.pop(), afterRender()),
    )
    names.during(
      renderer.shadowMap,
      'render',
      (_, [lights]) => (this.#lights = lights),
      () => (this.#lights = undefined),
    )
    if (renderer.backend?.isWebGPUBackend) {
      names.during(
        renderer,
        'compute',
        (_, [nodes]) => (this.#computeNode = Array.isArray(nodes) ? nodes[0] : nodes),
        () => (this.#computeNode = undefined),
      )
    }
    if (names instanceof GpuEngineNames) names.targetLabel = () => textureName(this.#target())
    names.namePasses(() => this.#passName())
    names.tracePasses(() => this.#trace())
  }

  /** What is being rendered. */
  root(): Foreign {
    return this.#renders.at(-1)?.root
  }

  #target(): Foreign {
    return this.#renderer.getRenderTarget?.()
  }

  /** A composer's buffer says nothing of the pass that draws to it, but a mirror's target does. */
  #trace(): PassTrace {
    const [target, root] = [this.#target(), this.root()]
    const light = this.#lightOfTarget.get(target)?.deref()
    if (light) return { things: [light] }
    const ofTarget = [target?.texture, target]
    const isOneDraw = isOneMesh(root)
    const pass = this.#renders.length > 1 ? undefined : runningPass()
    if (!pass)
      return {
        things: [...this.effectThings, ...ofTarget],
        isOneDraw: isOneDraw && Boolean(this.effect),
      }
    const step = stepOf(pass, root?.overrideMaterial ?? root?.material, target)
    return { things: [...this.effectThings, pass], isOneDraw, step, plainName: POST_PROCESSING }
  }

  #passName(): string | undefined {
    const node = this.#computeNode
    if (node) return node.name || this.#names.distinct(node, 'compute')
    const target = this.#target()
    if (!target) return undefined
    const given = textureName(target)
    if (!this.#jobs.has(target)) this.#findJob(target, given)
    const outer = this.#renders.at(-2)
    if (outer && !given && !this.#soughtMirrors.has(target)) this.#findMirror(target, outer)
    // Only for transmission does `render()` itself turn to such a target, which it was never given.
    if (!this.#jobs.has(target) && !given && this.#renders.length > 0 && hasMipmaps(target)) {
      return this.#names.distinct(target, 'transmission')
    }
    const job = this.#jobs.get(target) ?? this.#sharedTargetJob(target, given) ?? given
    return job === BY_OWNER ? undefined : job
  }

  /** For a target that has one job all its life. */
  #findJob(target: Foreign, given: string | undefined): void {
    const render = this.#renders.at(-1)
    if (this.#lights) this.#jobs.set(target, this.#shadowJob(this.#lights, target, given))
    // Until it is rendered to, as when it is only cleared, there is nothing to go by.
    else if (render && render.target === target)
      this.#jobs.set(target, this.#renderJob(render, given))
  }

  #shadowJob(lights: Foreign[], target: Foreign, given: string | undefined): string | null {
    const light = lights.find(({ shadow }) => shadow?.map === target || shadow?.mapPass === target)
    if (!light) return null
    this.#lightOfTarget.set(target, new WeakRef(light))
    if (given && !SHADOW_TEXTURE.test(given)) return null
    return this.#lightName(light) + (light.shadow.map === target ? '' : ' blur')
  }

  #lightName(light: Foreign): string {
    return shadowMapName(this.#names, light, light.type)
  }

  #renderJob({ root, camera, target }: Render, given: string | undefined): string | null {
    const names = this.#names
    if (given ? SHADOW_TEXTURE.test(given) : root.overrideMaterial?.isShadowNodeMaterial) {
      // All of them, so that twins are numbered alike whenever we came.
      const lights = allIn(root, ({ castShadow, shadow }) => castShadow && shadow)
      const lightNames = lights.map((light) => this.#lightName(light))
      const at = lights.findIndex(({ shadow }) => shadow.camera === camera)
      if (at >= 0) this.#lightOfTarget.set(target, new WeakRef(lights[at]))
      return lightNames[at] ?? names.distinct(target, given ?? 'shadow map')
    }
    if (given === 'output' && /^(Pass \/ Depth|depth)$/.test(target.depthTexture?.name)) {
      return names.distinct(target, 'scene pass')
    }
    if (given === 'Reflector') return names.distinct(target, given)
    if (given) return null
    if (camera?.parent?.type === 'CubeCamera') {
      return names.distinct(target, withName('cube camera', camera.parent))
    }
    return null
  }

  /** A mirror renders as it is about to be drawn, so it is in the scene of the render around. */
  #findMirror(target: Foreign, outer: Render): void {
    this.#soughtMirrors.add(target)
    const [mirror] = allIn(outer.root, (object) => mirrorJob(object, target))
    if (!mirror) return
    const job = withName(mirrorJob(mirror, target)!, mirror)
    this.#jobs.set(target, this.#names.distinct(target, job))
  }

  /** For a target that several passes take turns at, and that is named for the running one. */
  #sharedTargetJob(target: Foreign, given: string | undefined): string | undefined {
    if (this.effect && (given ? EFFECT_TEXTURE.test(given) : this.#renders.length < 2)) {
      return this.effect
    }
    // We came in the middle of these shadows, and have not seen their lights.
    if (given === '.shadowMap') return 'shadow map'
    const root = this.#renders.at(-1)?.root
    // WebGPURenderer draws here in place of the canvas, and converts the colours afterwards.
    if (target.isPostProcessingRenderTarget) return root?.isScene ? MAIN_SCENE : undefined
    if (!this.#isComposerBuffer(target, given, root)) return undefined
    // Of the stock passes, the one that clears these buffers is RenderPass.
    if (!root?.material) return MAIN_SCENE
    const name = materialName(root.material)
    if (name) return `${POST_PROCESSING} (${name})`
    return runningPass() ? BY_OWNER : this.#names.distinct(root.material, POST_PROCESSING)
  }

  #isComposerBuffer(target: Foreign, given: string | undefined, root: Foreign): boolean {
    if (given) return COMPOSER_BUFFER.test(given)
    // A composer that was given a target names only its copy, which the first effect reads.
    const input = root?.material?.uniforms?.tDiffuse?.value
    if (input?.name === 'EffectComposer.rt2') this.#composerBuffers.add(target)
    return this.#composerBuffers.has(target)
  }
}

/** Such as `blend`, if a pass that has several materials keeps this one as `blendMaterial`. */
function stepOf(pass: object, material: Foreign, target: Foreign): string | undefined {
  const fields = Object.entries(Object.getOwnPropertyDescriptors(pass))
  if (fields.filter(([, { value }]) => value?.isMaterial).length < 2) return undefined
  const fieldOf = (part: Foreign) => part && fields.find(([, { value }]) => value === part)?.[0]
  const field = fieldOf(material) ?? fieldOf(target) ?? ''
  const step = wordsOf(field.replace(/material|renderTarget/i, '')).trim()
  // GTAOPass's Poisson denoiser.
  return step === 'pd' ? 'denoise' : step || undefined
}

function isOneMesh(root: Foreign): boolean {
  const [mesh, other] = root?.isScene ? root.children : [root]
  return Boolean(mesh?.isMesh && !other && mesh.children.length === 0)
}

function textureName(target: Foreign): string | undefined {
  return target?.texture?.name || target?.depthTexture?.name || undefined
}

function hasMipmaps({ texture, isWebGLCubeRenderTarget }: Foreign): boolean {
  return (
    !isWebGLCubeRenderTarget &&
    texture?.generateMipmaps &&
    texture.minFilter === LINEAR_MIPMAP_LINEAR_FILTER
  )
}

/** What `object` uses the target for, if it is a mirror or water that does. */
function mirrorJob({ material, type }: Foreign, target: Foreign): string | undefined {
  if (!material?.uniforms) return undefined
  for (const [uniform, job] of Object.entries(MIRROR_UNIFORMS)) {
    if (material.uniforms[uniform]?.value !== target.texture) continue
    return job ?? (type === 'Reflector' ? 'reflection' : type === 'Refractor' ? 'refraction' : job)
  }
  return undefined
}

function withName(job: string, object: Foreign): string {
  const name = nearestName(object)
  return name ? `${job} (${name})` : job
}

function allIn(root: Foreign, matches: (object: Foreign) => unknown): Foreign[] {
  const found: Foreign[] = []
  root.traverse?.((object: Foreign) => matches(object) && found.push(object))
  return found
}
