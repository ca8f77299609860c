// A pass as it is kept: its commands, with the state of each draw worked out, and its bundles opened.

import type { FramePart } from '../../../model/edits.js'
import type { Args } from '../../hooks/calls.js'
import { colourAttachments } from '../../webgpu/pass-names.js'
import type { Drawing, Plane } from '../frame.js'
import type { Size } from '../images/raster.js'
import type { Resource } from './copier.js'
import type { Command } from './copy-arguments.js'
import type { GpuDescriptors } from './descriptors.js'

export const WORK_CALL = /^(draw|multiDraw|dispatch|executeBundles)/
/** These would change the page's own results, or only label. */
export const UNREPLAYED = /Query|Timestamp|Debug|^(end|finish)$/

/** A command as it was encoded. */
export interface Encoded extends Command {
  /** For a draw or dispatch: the engine's name for it. */
  material?: string
  /** For the beginning of a pass. */
  pass?: EncodedPass
}

export interface EncodedPass {
  commands: Encoded[]
  /** Known once it has ended. */
  path: string[]
}

export interface BoundGroup {
  group: GPUBindGroup
  offsets: number[]
}

/** A draw, a dispatch, or a bundle that was made before we came. */
export interface GpuWork extends Command {
  part: FramePart
  pipeline: GPURenderPipeline | undefined
  groups: (BoundGroup | undefined)[]
  scissor: Args | undefined
  /** Its place in the frame's flow. */
  turn?: string
  isOpaque?: boolean
}

export interface Pass extends Command {
  path: string[]
  /** With neither `setPipeline`, `setBindGroup` nor `setScissorRect`, which each work has. */
  commands: (Command | GpuWork)[]
  drawing?: Drawing<GpuPlane>
  /** It has an occlusion query of the page's. */
  isQueried: boolean
  /** Its place in the frame's flow, and the images of its attachments. */
  turn?: string
  written?: string[]
}

export interface GpuPlane extends Plane {
  texture: GPUTexture
  mipLevel: number
}

export interface Namer {
  partOf(material: string): FramePart
  pipeline(pipeline: GPUObjectBase | undefined): string
  bundle(bundle: GPUObjectBase, pipelines: string[]): string
}

export function isWork(command: Command): command is GpuWork {
  return 'part' in command
}

export function openCommands(
  encoded: Encoded[],
  descriptors: GpuDescriptors,
  names: Namer,
): Pass['commands'] {
  const commands: Pass['commands'] = []
  let state: Pick<GpuWork, 'pipeline' | 'groups' | 'scissor'> = {
    pipeline: undefined,
    groups: [],
    scissor: undefined,
  }
  const add = ({ name, args, material }: Encoded, bundleName?: string): void => {
    if (name === 'setPipeline') state = { ...state, pipeline: args[0] }
    else if (name === 'setScissorRect') state = { ...state, scissor: args }
    else if (name === 'setBindGroup') {
      state = { ...state, groups: [...state.groups] }
      state.groups[args[0]] = args[1] ? { group: args[1], offsets: args[2] ?? [] } : undefined
    } else if (WORK_CALL.test(name)) {
      const part = names.partOf(bundleName ?? material ?? names.pipeline(state.pipeline))
      part.draws++
      commands.push({ name, args, part, ...state })
    } else if (!UNREPLAYED.test(name)) commands.push({ name, args })
  }
  for (const command of encoded) {
    if (command.name !== 'executeBundles') {
      add(command)
      continue
    }
    for (const bundle of command.args[0]) {
      const inner = descriptors.bundles.get(bundle)
      const pipelines = inner?.flatMap(({ name, args }) =>
        name === 'setPipeline' ? names.pipeline(args[0]) : [],
      )
      const bundleName = names.bundle(bundle, pipelines ?? [])
      // A bundle neither takes the pass's state nor leaves it its own.
      state = { ...state, pipeline: undefined, groups: [] }
      for (const each of inner ?? [{ name: 'executeBundles', args: [[bundle]] }])
        add(each, bundleName)
    }
    state = { ...state, pipeline: undefined, groups: [] }
  }
  return commands
}

export function coloursOf({ args: [descriptor] }: Command): GPURenderPassColorAttachment[] {
  return colourAttachments(descriptor)
}

export function sizeOf({ texture, mipLevel }: Pick<GpuPlane, 'texture' | 'mipLevel'>): Size {
  return { width: texture.width >> mipLevel || 1, height: texture.height >> mipLevel || 1 }
}

/** Of an upload. */
export function destinationOf({ args }: Command): Resource {
  return args.map((arg) => arg.texture ?? arg).find((arg) => arg.usage)
}

/** A command of an encoder's, around the stand-ins. */
export interface Prepared extends Command {
  pass?: Pass
  commands?: Command[]
}

export function encode(encoder: GPUCommandEncoder, { name, args, commands }: Prepared): void {
  const pass = Reflect.get(encoder, name).apply(encoder, args)
  if (!commands) return
  for (const command of commands) pass[command.name](...command.args)
  pass.end()
}
