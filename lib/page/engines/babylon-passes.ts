// Names Babylon.js's passes for their jobs. Its own labels mislead: a post-process draws to a target
// that is named after the next one, and the scene to one that is named after the first.

import type { EngineNames, Foreign } from '../scopes/engine-names.js'
import { GpuEngineNames } from '../webgpu/engine-names.js'
import { MAIN_SCENE, nodeName, POST_PROCESSING, shadowMapName } from './given-names.js'

const POST_PROCESS_INPUT = /^PostProcessRTT-/
/** Labels with nothing of the user's in them, but for the name of the wrong post-process. */
const MADE_UP_LABEL =
  /^(PostProcessRTT-|(undefined|null)?_(CSMS|s)hadowMap|\w+Layer(Main|Blur)RTT|opaqueSceneTexture$)/

/** The classes' hooks keep this alive, so between calls it holds nothing of the engine's. */
export class BabylonPasses {
  readonly #engine: WeakRef<Foreign>
  readonly #names: EngineNames
  /** The jobs of the textures that are being rendered, outermost first. */
  readonly #textureJobs: (string | undefined)[] = []
  readonly #textures: object[] = []
  /** How many chains of post-processes are running. */
  #chains = 0
  #appliedJob: string | undefined
  /** By texture or post-process. */
  readonly #jobs = new WeakMap<object, string | undefined>()

  constructor(engine: WeakRef<Foreign>, names: EngineNames) {
    this.#engine = engine
    this.#names = names
  }

  startNaming(): void {
    if (this.#names instanceof GpuEngineNames)
      this.#names.targetLabel = () => this.#engine.deref()?._currentRenderTarget?.label
    this.#names.namePasses(() => this.#passName())
    this.#names.tracePasses(() => ({ things: [this.#textures.at(-1) ?? this.#applied()] }))
  }

  /** A texture's `render` includes its blurs, whichever targets those go through. */
  hookTextures(owner: object): void {
    const jobs = this.#textureJobs
    const enter = (texture: Foreign) => {
      // In two steps, so that there is something to pop even if the second fails.
      jobs.push(undefined)
      this.#textures.push(texture)
      if (!this.#jobs.has(texture)) this.#findJobs(texture)
      jobs[jobs.length - 1] = this.#jobs.get(texture)
    }
    this.#names.during(owner, 'render', enter, () => (jobs.pop(), this.#textures.pop()))
  }

  hookPostProcessManagers(owner: object): void {
    this.#names.during(
      owner,
      '_finalizeFrame',
      () => this.#chains++,
      () => this.#chains--,
    )
  }

  noteApplied(postProcess: Foreign): void {
    if (!this.#jobs.has(postProcess)) {
      const name = pipelineEffectName(postProcess) ?? postProcess.name
      const job = `${POST_PROCESSING} (${name || postProcess.getClassName()})`
      this.#jobs.set(postProcess, name ? job : this.#names.distinct(postProcess, job))
    }
    this.#appliedJob = this.#jobs.get(postProcess)
  }

  /** For all of its scene at once, so that twins are numbered alike whenever we came. */
  #findJobs(texture: Foreign): void {
    for (const each of [...(texture.getScene()?.textures ?? []), texture]) {
      const isDue = each.isRenderTarget || each === texture
      if (isDue && !this.#jobs.has(each)) this.#jobs.set(each, textureJob(each, this.#names))
    }
  }

  /** `apply` sets names for one draw. */
  #applied(): object | undefined {
    return this.#names.isForNextDraw ? this.#names.draw?.thing : undefined
  }

  #passName(): string | undefined {
    const engine = this.#engine.deref()
    const target = engine?._currentRenderTarget
    if (!target) return undefined
    const { label } = target
    if (label && !MADE_UP_LABEL.test(label)) return label
    if (this.#textureJobs.length > 0) return this.#textureJobs.at(-1)
    // `apply` sets names for one draw, so this is the draw of the post-process that was applied.
    if (this.#names.isForNextDraw) return this.#appliedJob
    if (this.#chains > 0) return POST_PROCESSING
    return POST_PROCESS_INPUT.test(label) || isPostProcessInput(engine, target) ? MAIN_SCENE : label
  }
}

/** For versions that label no targets. */
function isPostProcessInput(engine: Foreign, target: object): boolean {
  return engine.scenes.some(({ activeCamera }: Foreign) =>
    activeCamera?._postProcesses?.some((each: Foreign) => each?.inputTexture === target),
  )
}

function textureJob(texture: Foreign, names: EngineNames): string | undefined {
  const { lights = [], effectLayers = [] } = texture.getScene() ?? {}
  const light = lights.find((each: Foreign) =>
    shadowGeneratorsOf(each).some((generator) => generator?.getShadowMap() === texture),
  )
  if (light) return light.name ? texture.name : shadowMapName(names, light, light.getClassName())
  const layer = effectLayers.find(({ _mainTexture }: Foreign) => _mainTexture === texture)
  if (layer) {
    const [name, kind] = [nodeName(layer), layer.getClassName()]
    return name ? `${name} (${kind})` : names.distinct(layer, kind)
  }
  if (texture.name === 'opaqueSceneTexture') return 'transmission'
  if (texture.name) return String(texture.name)
  if (texture.mirrorPlane) return names.distinct(texture, 'reflection')
  if (texture.refractionPlane) return names.distinct(texture, 'refraction')
  return texture.isCube ? names.distinct(texture, 'reflection probe') : undefined
}

/** Newer versions have one for each camera. */
function shadowGeneratorsOf(light: Foreign): Foreign[] {
  return [...(light.getShadowGenerators?.()?.values() ?? [light.getShadowGenerator?.()])]
}

/** Such as `bloom`, if the post-process is one of several steps of an effect in a pipeline. */
function pipelineEffectName(postProcess: Foreign): string | undefined {
  const valuesOf = (table: Foreign): Foreign[] => Object.values(table ?? {})
  const scenes: Foreign[] = postProcess.getEngine().scenes
  // The public getter would make a manager where there is none.
  return scenes
    .flatMap((scene) => valuesOf(scene._postProcessRenderPipelineManager?._renderPipelines))
    .flatMap((pipeline) => valuesOf(pipeline._renderEffects))
    .find(({ _postProcesses }) =>
      valuesOf(_postProcesses).some((steps) => steps.length > 1 && steps.includes(postProcess)),
    )?._name
}
