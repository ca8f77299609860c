// PlayCanvas 1 and 2.

import { originsOf } from '../origins/origins.js'
import type { Adapter, Engine, EngineNames, Foreign } from '../scopes/engine-names.js'
import { GpuEngineNames } from '../webgpu/engine-names.js'
import {
  MAIN_SCENE,
  materialName,
  nearestName,
  POST_PROCESSING,
  shadowMapName,
} from './given-names.js'

const LIGHT_KINDS = ['directional light', 'omni light', 'spot light']
/** Named by their format, whichever light they serve. */
const SHADOW_TARGET = /^ShadowMap(2D|Cube)/
/** The input of the camera's effect of that number, and so the output of the one before. */
const EFFECT_INPUT = /^(.*)-posteffect-(\d+)$/
const TAA_HISTORY = /^TAA-History-\d$/

const titled = (name: string | undefined) => (name === 'Untitled' ? undefined : name)

const adapter: Adapter = (app, names) => {
  const { renderer, graphicsDevice: device } = app
  const isVersion2 = names.before(renderer, 'setMeshInstanceMatrices', (_, [instance]) =>
    describe(names, instance),
  )
  const describeOlder = (_: unknown, [, instance]: Foreign[]) => describe(names, instance)
  if (!isVersion2) {
    if (!names.during(renderer, 'drawInstance', describeOlder)) return false
    // For the second eye of a headset.
    names.during(renderer, 'drawInstance2', describeOlder)
  }
  const targetName = () =>
    device?.renderTarget === device?.backBuffer ? undefined : titled(device.renderTarget?.name)

  const lights: Foreign[] = []
  const leave = () => lights.pop()
  // A light that has a pass to itself is cleared as that starts. Others share an atlas.
  names.during(device, 'startRenderPass', (_, [pass]) => lights.push(pass?.light), leave)
  for (const method of ['renderFace', 'applyVsmBlur']) {
    names.during(renderer.shadowRenderer, method, (_, [light]) => lights.push(light), leave)
  }
  const shadowJobs = new WeakMap<object, string>()
  function shadowJob(light: Foreign): string {
    if (!light?._node) return 'shadow maps'
    // For all at once, so that twins are numbered alike whenever we came.
    for (const each of shadowJobs.has(light) ? [] : [...(renderer.lights ?? []), light]) {
      if (!each._node || !each.castShadows) continue
      shadowJobs.set(each, shadowMapName(names, each._node, LIGHT_KINDS[each._type] ?? 'light'))
    }
    return shadowJobs.get(light) ?? 'shadow maps'
  }
  const [texture] = device?.textures ?? []
  names.noteCalls({ 'texture.read': texture ? texture.read : isVersion2 })
  names.nameResources((resource) => {
    const found = [...device.textures].find(({ impl }) => impl?._glTexture === resource)
    // It is uploaded before its asset has it.
    const isItsAsset = (asset: Foreign) =>
      asset.resource === found || (asset.loading && asset.name === found.name)
    return { name: found?.name, origins: found && originsOf([app.assets?.list().find(isItsAsset)]) }
  })
  if (names instanceof GpuEngineNames) names.during(device, 'draw', () => names.noteDraw())
  names.tracePasses(() => ({ things: [lights[0]?._node] }))
  names.namePasses(() => {
    const name = targetName()
    // On WebGL, it draws the canvas's samples to a framebuffer of its own.
    const isUnseen = names instanceof GpuEngineNames || device.backBuffer?.samples > 1
    if (isUnseen && device.renderTarget === device.backBuffer) return 'canvas'
    return name && (SHADOW_TARGET.test(name) ? shadowJob(lights[0]) : jobOf(name))
  })
  return true
}

function jobOf(targetName: string): string {
  if (TAA_HISTORY.test(targetName)) return 'TAA'
  const [, camera, number] = EFFECT_INPUT.exec(targetName) ?? []
  if (!number) return targetName
  const job = number === '0' ? MAIN_SCENE : `${POST_PROCESSING} ${number}`
  return titled(camera) ? `${job} (${camera})` : job
}

function describe(names: EngineNames, instance: Foreign): void {
  const { material, node } = instance
  const name = materialName(material)
  // A model component puts nodes of its own below the entity.
  let entity = node
  while (entity && !entity.addComponent) entity = entity.parent
  if (name) return names.set(name, entity, node)
  const unnamed = {
    kind: kindOf(material),
    nearestName: nearestName(node),
    shape: shapeOf(instance),
    material,
    ownSourceOf,
  }
  names.setUnnamed(unnamed, entity, node)
}

function kindOf(material: Foreign): string {
  if (material.emitter) return 'particles'
  if ('useMetalness' in material) return 'StandardMaterial'
  return 'shaderDesc' in material ? 'ShaderMaterial' : 'Material'
}

/** Such as `sphere`, for a primitive. */
function shapeOf({ node, instancingData }: Foreign): string | undefined {
  // A model component puts a node of its own between the entity and the mesh.
  const type = (node?.render ?? node?.parent?.model)?.type
  const shape = type === 'asset' ? undefined : type
  return instancingData ? `instanced ${shape ?? 'mesh'}` : shape
}

function ownSourceOf({ shaderDesc, _shader, emitter }: Foreign): string | undefined {
  if (emitter) return undefined
  const { fragmentGLSL, fragmentCode, fshader, vertexGLSL, vertexCode, vshader } =
    shaderDesc ?? _shader?.definition ?? {}
  const fragment = fragmentGLSL ?? fragmentCode ?? fshader
  return fragment && `${fragment}\n${vertexGLSL ?? vertexCode ?? vshader}`
}

export const playcanvas: Engine = {
  name: 'PlayCanvas',
  adapter,
  contextPaths: ['graphicsDevice.gl', 'graphicsDevice.wgpu'],
  isInstance: (app) => Object.hasOwn(app, 'systems') && Object.hasOwn(app, 'root'),
}
