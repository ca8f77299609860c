// A WebGL call as it is kept, and which calls are.

import { asOwnCalls } from '../../../core/timers/own-calls.js'
import type { Args } from '../../hooks/calls.js'
import type { Method } from '../../hooks/wraps.js'
import { DRAW_CALLS } from '../../webgl/state/call-names.js'
import { contextClasses } from '../../webgl/state/gl-state.js'
import type { Drawing } from '../frame.js'
import type { DrawState } from './draw-states.js'
import type { GlTarget, GlPlane } from './target.js'

/** They read, or make and compile objects, which are there for every replay. Queries keep their results. */
const UNLOGGED =
  /^(constructor|get|is|check|create|compile|link|validate|shaderSource|(at|de)tachShader|bindAttribLocation|transformFeedbackVaryings|texStorage|finish|flush|\w+Sync|\w+Query|queryCounter|makeXR|\w+Context)/
/** Those of extensions, whose classes have no names to look them up by. */
const EXTENSION_CALLS = [
  ...DRAW_CALLS,
  'bindVertexArrayOES',
  'deleteVertexArrayOES',
  'vertexAttribDivisorANGLE',
  'drawBuffersWEBGL',
  'enableiOES',
  'disableiOES',
  'colorMaskiOES',
  'blendEquationiOES',
  'blendEquationSeparateiOES',
  'blendFunciOES',
  'blendFuncSeparateiOES',
  'polygonOffsetClampEXT',
  'clipControlEXT',
  'provokingVertexWEBGL',
  'polygonModeWEBGL',
  'framebufferTextureMultiviewOVR',
  'framebufferTexture2DMultisampleEXT',
  'renderbufferStorageMultisampleEXT',
]
export const UNIFORM_CALL = /^uniform(\d|Matrix)/

export interface Call {
  name: string
  /** The context, or one of its extensions. */
  target: object | null
  method: Method
  args: Args
  /** For a uniform: whose it is. */
  program?: WebGLProgram | null
  work?: GlWork
  /** For an upload: where to. */
  texture?: WebGLTexture
  /** For a call that writes to anything. */
  effect?: Effect
}

/** A call's place in the frame's flow. */
export interface Effect {
  turn: string
  pass: string[]
  /** The resources that it writes to. */
  written: string[]
  isOpaque?: boolean
  /** For a draw, a clear or a blit. */
  state?: DrawState
  /** For a blit. */
  source?: GlTarget
}

/** A call that has a scope: a draw, a clear, a blit or a copy. */
export interface GlWork {
  key: string
  /** What it draws to, if it does and that is complete. */
  target: GlTarget | undefined
  drawing?: Drawing<GlPlane>
  state?: DrawState
}

export function loggedCalls(): string[] {
  const names = contextClasses().flatMap((prototype) =>
    Object.entries(Object.getOwnPropertyDescriptors(prototype)).flatMap(([name, { value }]) =>
      typeof value === 'function' && !UNLOGGED.test(name) ? name : [],
    ),
  )
  return [...new Set([...names, ...EXTENSION_CALLS])]
}

/** Through the class's method, so that a tool which the page has put on the object sees no replay. */
export function callOn(target: object, name: string, ...args: Args): Call {
  const method = Reflect.get(Object.getPrototypeOf(target), name) ?? Reflect.get(target, name)
  return { name, target, method, args }
}

/** A step of our own among the calls. */
export function stepOf(method: () => void): Call {
  return { name: '', target: null, method, args: [] }
}

export function play(calls: Call[]): void {
  asOwnCalls(() => {
    for (let at = 0; at < calls.length; at++) {
      const { method, target, args } = calls[at]
      method.apply(target, args)
    }
  })
}
