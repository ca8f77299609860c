// Follows, from a context's first call, whether its textures and targets are ever used. Draws cost
// nothing more for it: the units are looked at only after an upload. It keeps no object alive.

import { ownCalls } from '../../../core/timers/own-calls.js'
import type { FlowResource, Unused } from '../../../model/flow.js'
import { CallObserver, type CallTable, rowsFor } from '../../hooks/calls.js'
import type { MemoryTracker } from '../../memory/memory-tracker.js'
import type { WorkKind } from '../../scopes/work.js'
import { TEXTURE_UPLOAD_CALLS } from '../../webgl/state/call-names.js'
import type { GlState } from '../../webgl/state/gl-state.js'
import type { Surface } from '../../webgl/state/surfaces.js'
import { LEAST_FOLLOWED_BYTES, MAX_FOLLOWED } from '../frame.js'
import { TEXTURE_BINDINGS } from './uniforms.js'

export function usageCalls(): CallObserver<GlUsage> {
  const table: CallTable<GlUsage> = {
    ...rowsFor<GlUsage>([...TEXTURE_UPLOAD_CALLS, 'texStorage2D', 'texStorage3D'], {
      before: (usage, [target]) => usage.beforeUpload(target),
    }),
    ...rowsFor<GlUsage>(
      ['readPixels', 'copyTexImage2D', 'copyTexSubImage2D', 'copyTexSubImage3D'],
      {
        before: (usage) => usage.beforeCopy(),
      },
    ),
    blitFramebuffer: { before: (usage) => usage.beforeBlit() },
    ...rowsFor<GlUsage>(['framebufferTexture2D', 'framebufferTextureLayer'], {
      before: (usage, args, name) => usage.beforeAttach(args[name.endsWith('2D') ? 3 : 2]),
    }),
  }
  return new CallObserver('replay', table)
}

export class GlUsage {
  /** The latest in which the canvas was read back or copied from. */
  canvasReadFrame: number | undefined
  readonly #context: GlState
  readonly #gl: WebGL2RenderingContext
  readonly #tracker: MemoryTracker
  /** Those with no use so far. `clearAt` is the count of binds when one was last seen to be on no unit. */
  readonly #followed = new Map<Surface, { texture: WeakRef<object>; clearAt: number }>()
  readonly #seen = new WeakSet<Surface>()
  readonly #copied = new WeakSet<Surface>()
  readonly #attached = new WeakSet<Surface>()
  readonly #samplingPrograms = new WeakMap<WebGLProgram, boolean>()
  /** Those that were uploaded to since the units were looked at. */
  #fresh: Surface[] = []
  #targetVersion = -1
  #onUnits: { binds: number; surfaces: Set<Surface> } | undefined

  constructor(context: GlState, tracker: MemoryTracker) {
    this.#context = context
    this.#gl = ownCalls(context.gl as WebGL2RenderingContext)
    this.#tracker = tracker
    // Now, while the GPU process has nothing else to do.
    if (context.isNew) context.unitCount()
  }

  beforeUpload(target: number): void {
    const { surfaces, isNew } = this.#context
    const texture = isNew && this.#followed.size < MAX_FOLLOWED && surfaces.textureAt(target)
    const surface = texture && surfaces.surfaceOf(texture)
    if (!surface || this.#seen.has(surface)) return
    this.#seen.add(surface)
    this.#followed.set(surface, { texture: new WeakRef(texture), clearAt: Infinity })
    this.#fresh.push(surface)
  }

  beforeAttach(texture: WebGLTexture | null): void {
    if (texture) this.#attached.add(this.#context.surfaces.surfaceOf(texture))
  }

  beforeCopy(): void {
    const { bindings, surfaces } = this.#context
    if (!bindings.readFramebuffer) this.canvasReadFrame = surfaces.frame
    for (const surface of this.#surfacesOf(bindings.readFramebuffer)) {
      this.#copied.add(surface)
      this.#noteUse(surface)
    }
  }

  /** One that resolves samples is only the end of a pass. After a late attach, any may be that. */
  beforeBlit(): void {
    const sources = [...this.#surfacesOf(this.#context.bindings.readFramebuffer)]
    if (sources.every(({ storage }) => storage && !(storage.samples > 1))) this.beforeCopy()
  }

  /** Where a scope may open, which every change of program or target and every upload leads to. */
  beforeWork(kind: WorkKind): void {
    if (kind === 'transfer') return
    const { bindings, surfaces } = this.#context
    if (this.#followed.size > 0 && this.#targetVersion !== bindings.targetVersion) {
      this.#targetVersion = bindings.targetVersion
      for (const surface of this.#surfacesOf(bindings.framebuffer)) this.#noteUse(surface)
    }
    if (this.#fresh.length === 0 || kind !== 'draw' || !this.#maySample(bindings.program)) return
    for (const surface of this.#fresh.splice(0)) {
      const followed = this.#followed.get(surface)
      if (!followed) continue
      if (bytesOf(surface) < LEAST_FOLLOWED_BYTES || this.#isOnUnit(surface)) this.#noteUse(surface)
      else followed.clearAt = surfaces.textureBinds
    }
  }

  of(object: object): Pick<FlowResource, 'groupId' | 'wasCopied' | 'boundFrame' | 'isInReach'> {
    const surface = this.#context.surfaces.surfaceOf(object)
    return {
      groupId: this.#tracker.groupOf(object),
      wasCopied: this.#copied.has(surface),
      boundFrame: surface.boundFrame,
      isInReach: this.#isOnUnit(surface),
    }
  }

  unused(): Unused[] {
    return [...this.#followed].flatMap(([surface, { texture, clearAt }]) => {
      const groupId = this.#tracker.groupOf(texture.deref())
      if (groupId === undefined || surface.boundAt > clearAt || !surface.storage) return []
      const { width, height } = surface.storage
      return {
        width,
        height,
        bytes: bytesOf(surface),
        groupId,
        isTarget: this.#attached.has(surface),
      }
    })
  }

  #noteUse(surface: Surface): void {
    this.#followed.delete(surface)
  }

  #surfacesOf(framebuffer: WebGLFramebuffer | null): Iterable<Surface> {
    return (framebuffer && this.#context.surfaces.attachmentsOf(framebuffer)?.values()) ?? []
  }

  /** By its text, as asking GL would wait for it. */
  #maySample(program: WebGLProgram | null): boolean {
    if (!program) return false
    if (!this.#samplingPrograms.has(program)) {
      const stages = this.#context.programs.stagesOf(program)
      const isPlain = stages.length > 0 && stages.every(({ source }) => !source.includes('sampler'))
      this.#samplingPrograms.set(program, !isPlain)
    }
    return this.#samplingPrograms.get(program)!
  }

  #isOnUnit(surface: Surface): boolean {
    const gl = this.#gl
    const { surfaces } = this.#context
    if (this.#onUnits?.binds !== surfaces.textureBinds) {
      const found = new Set<Surface>()
      const active = gl.getParameter(gl.ACTIVE_TEXTURE)
      const kinds = Object.keys(TEXTURE_BINDINGS).filter((kind) => kind in gl)
      for (let unit = this.#context.unitCount(); unit-- > 0;) {
        gl.activeTexture(gl.TEXTURE0 + unit)
        for (const kind of kinds) {
          const texture = surfaces.textureAt(Reflect.get(gl, kind))
          if (texture) found.add(surfaces.surfaceOf(texture))
        }
      }
      gl.activeTexture(active)
      this.#onUnits = { binds: surfaces.textureBinds, surfaces: found }
    }
    return this.#onUnits.surfaces.has(surface)
  }
}

function bytesOf({ images }: Surface): number {
  return images?.bytes() ?? 0
}
