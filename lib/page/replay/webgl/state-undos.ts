// For each call that sets state, the calls that put that state back as it is now. They are read when
// a frame first sets it, and so give the state at the frame's start.

import type { Args } from '../../hooks/calls.js'
import { boundBuffer } from '../../webgl/state/bound.js'
import { classOf } from '../copy-image.js'
import { type Call, callOn, stepOf } from './calls.js'
import { onUnit } from './uniforms.js'
import type { GlWorkspace } from './workspace.js'

type GL2 = WebGL2RenderingContext

/** What a row may ask and make. */
export interface Undoing {
  /** For asking. */
  gl: GL2
  workspace: GlWorkspace
  /** A call on the context. */
  to(name: string, ...args: Args): Call
  /** The call that is being undone, with other arguments. */
  again(...args: Args): Call
}

export interface StateRow {
  /** Calls with the same key, and the same owner, set the same state. */
  key(args: Args, gl: GL2): string
  /** The object whose state it is. By default that is the context. */
  owner?(args: Args, undoing: Undoing): object | null
  undo(args: Args, undoing: Undoing, owner: object | null): Call[]
}

const VERTEX_ARRAY_BINDING = 0x85b5
const DRAW_BUFFER0 = 0x8825
const MAX_DRAW_BUFFERS = 0x8824
const VERTEX_ATTRIB_ARRAY_DIVISOR = 0x88fe

/** By call: the parameters that give its arguments. */
const PLAIN: Record<string, number[]> = {
  blendColor: [0x8005],
  clearColor: [0x0c22],
  clearDepth: [0x0b73],
  clearStencil: [0x0b91],
  cullFace: [0x0b45],
  depthFunc: [0x0b74],
  depthMask: [0x0b72],
  depthRange: [0x0b70],
  frontFace: [0x0b46],
  lineWidth: [0x0b21],
  polygonOffset: [0x8038, 0x2a00],
  polygonOffsetClampEXT: [0x8038, 0x2a00, 0x8e1b],
  clipControlEXT: [0x935c, 0x935d],
  provokingVertexWEBGL: [0x8e4f],
  sampleCoverage: [0x80aa, 0x80ab],
  scissor: [0x0c10],
  viewport: [0x0ba2],
  useProgram: [0x8b8d],
  activeTexture: [0x84e0],
  bindVertexArray: [VERTEX_ARRAY_BINDING],
  bindVertexArrayOES: [VERTEX_ARRAY_BINDING],
}
/** The same for calls whose first argument says what is set. With no number, it is the parameter too. */
const BY_FIRST: Record<string, number | undefined> = {
  pixelStorei: undefined,
  hint: undefined,
  bindRenderbuffer: 0x8ca7,
  bindTransformFeedback: 0x8e25,
  polygonModeWEBGL: 0x0b40,
}

function read(gl: GL2, ...names: number[]): Args {
  return names.flatMap((name) => spread(gl.getParameter(name)))
}

function spread(value: unknown): unknown[] {
  return ArrayBuffer.isView(value) || Array.isArray(value) ? [...(value as [])] : [value]
}

const rows = (names: string[], row: StateRow) => names.map((name) => [name, row] as const)
const unitOf = (gl: GL2) => gl.getParameter(gl.ACTIVE_TEXTURE)

const SWITCHES: StateRow = {
  key: ([capability]) => `switch ${capability}`,
  undo([capability], { gl, to, workspace }) {
    const name = gl.isEnabled(capability) ? 'enable' : 'disable'
    // Only the first draw buffer's blending can be asked for. The others keep that of the frame's end.
    const indexed = capability === gl.BLEND && workspace.indexedIfOn()
    return [indexed ? callOn(indexed, `${name}iOES`, capability, 0) : to(name, capability)]
  },
}

const BLENDING: StateRow = {
  key: () => 'blending',
  undo(_, { gl, to, workspace }) {
    const parameters = {
      blendFuncSeparate: [
        gl.BLEND_SRC_RGB,
        gl.BLEND_DST_RGB,
        gl.BLEND_SRC_ALPHA,
        gl.BLEND_DST_ALPHA,
      ],
      blendEquationSeparate: [gl.BLEND_EQUATION_RGB, gl.BLEND_EQUATION_ALPHA],
      colorMask: [gl.COLOR_WRITEMASK],
    }
    const indexed = workspace.indexedIfOn()
    return Object.entries(parameters).flatMap(([name, names]) => {
      if (!indexed) return to(name, ...read(gl, ...names))
      return Array.from({ length: gl.getParameter(MAX_DRAW_BUFFERS) }, (_, index) => {
        const values = names.flatMap((each) => spread(gl.getIndexedParameter(each, index)))
        return callOn(indexed, `${name}iOES`, index, ...values)
      })
    })
  },
}

const STENCIL: StateRow = {
  key: () => 'stencil',
  undo: (_, { gl, to }) =>
    (
      [
        [gl.FRONT, 'STENCIL_'],
        [gl.BACK, 'STENCIL_BACK_'],
      ] as const
    ).flatMap(([face, prefix]) => {
      const values = (...names: string[]) =>
        read(gl, ...names.map((name) => Reflect.get(gl, prefix + name)))
      return [
        to('stencilFuncSeparate', face, ...values('FUNC', 'REF', 'VALUE_MASK')),
        to('stencilOpSeparate', face, ...values('FAIL', 'PASS_DEPTH_FAIL', 'PASS_DEPTH_PASS')),
        to('stencilMaskSeparate', face, ...values('WRITEMASK')),
      ]
    }),
}

export function vertexArrayOf({ gl, isWebGL2, context }: GlWorkspace): object | null {
  return isWebGL2 || context.hasExtension(/VertexArray/)
    ? gl.getParameter(VERTEX_ARRAY_BINDING)
    : null
}

export function bindVertexArray(
  { gl, context, isWebGL2 }: GlWorkspace,
  array: object | null,
): Call {
  if (isWebGL2) return callOn(context.gl, 'bindVertexArray', array)
  if (!context.hasExtension(/VertexArray/)) return stepOf(() => {})
  return callOn(gl.getExtension('OES_vertex_array_object')!, 'bindVertexArrayOES', array)
}

/** For the state of the bound vertex array. */
function ofVertexArray(kind: string, undo: (index: number, undoing: Undoing) => Call[]): StateRow {
  return {
    key: ([index]) => `${kind} ${index}`,
    owner: (_, { workspace }) => vertexArrayOf(workspace),
    undo: ([index], undoing, array) => [
      bindVertexArray(undoing.workspace, array),
      ...undo(index, undoing),
    ],
  }
}

export const ELEMENT_BUFFER = ofVertexArray('elements', (target, { gl, again }) => [
  again(target, gl.getParameter(gl.ELEMENT_ARRAY_BUFFER_BINDING)),
])

const ATTRIBUTE_POINTER = ofVertexArray('pointer', (index, { gl, to, workspace }) => {
  const ask = (name: string) =>
    gl.getVertexAttrib(index, Reflect.get(gl, `VERTEX_ATTRIB_ARRAY_${name}`))
  const isInteger = workspace.isWebGL2 && ask('INTEGER')
  const layout = [
    index,
    ask('SIZE'),
    ask('TYPE'),
    ...(isInteger ? [] : [ask('NORMALIZED')]),
    ask('STRIDE'),
  ]
  const offset = gl.getVertexAttribOffset(index, gl.VERTEX_ATTRIB_ARRAY_POINTER)
  return [
    to('bindBuffer', gl.ARRAY_BUFFER, ask('BUFFER_BINDING')),
    to(isInteger ? 'vertexAttribIPointer' : 'vertexAttribPointer', ...layout, offset),
  ]
})

/** For the state of the framebuffer at a target. */
function ofFramebuffer(
  key: (args: Args) => string,
  targetOf: (args: Args, workspace: GlWorkspace) => number,
  undo: (args: Args, undoing: Undoing) => Call,
): StateRow {
  return {
    key,
    owner(args, { gl, workspace }) {
      const isForReading = targetOf(args, workspace) === gl.READ_FRAMEBUFFER
      return gl.getParameter(isForReading ? gl.READ_FRAMEBUFFER_BINDING : gl.FRAMEBUFFER_BINDING)
    },
    undo: (args, undoing, framebuffer) => [
      undoing.to('bindFramebuffer', targetOf(args, undoing.workspace), framebuffer),
      undo(args, undoing),
    ],
  }
}

const ATTACHMENT = ofFramebuffer(
  ([, point]) => `attachment ${point}`,
  ([target]) => target,
  ([target, point], { gl, to, again }) => {
    const ask = (name: string) =>
      gl.getFramebufferAttachmentParameter(
        target,
        point,
        Reflect.get(gl, `FRAMEBUFFER_ATTACHMENT_${name}`),
      )
    const type = ask('OBJECT_TYPE')
    const object = type ? ask('OBJECT_NAME') : null
    if (type !== gl.TEXTURE)
      return to('framebufferRenderbuffer', target, point, gl.RENDERBUFFER, object)
    // GL doesn't say whether it is a layer, so it is taken to be like the one that replaces it.
    if (again().name === 'framebufferTextureLayer')
      return again(target, point, object, ask('TEXTURE_LEVEL'), ask('TEXTURE_LAYER'))
    const face = ask('TEXTURE_CUBE_MAP_FACE') || gl.TEXTURE_2D
    return to('framebufferTexture2D', target, point, face, object, ask('TEXTURE_LEVEL'))
  },
)

export const STATE_ROWS = new Map<string, StateRow>([
  ...Object.entries(PLAIN).flatMap(([name, parameters]) =>
    rows([name], {
      key: () => name,
      undo: (_, { gl, again }) => [again(...read(gl, ...parameters))],
    }),
  ),
  ...Object.entries(BY_FIRST).flatMap(([name, parameter]) =>
    rows([name], {
      key: ([first]) => `${name} ${first}`,
      undo: ([first], { gl, again }) => [again(first, gl.getParameter(parameter ?? first))],
    }),
  ),
  ...rows(['enable', 'disable', 'enableiOES', 'disableiOES'], SWITCHES),
  ...[
    'blendFunc',
    'blendFuncSeparate',
    'blendEquation',
    'blendEquationSeparate',
    'colorMask',
  ].flatMap((name) => rows([name, `${name}iOES`], BLENDING)),
  ...['stencilFunc', 'stencilOp', 'stencilMask'].flatMap((name) =>
    rows([name, `${name}Separate`], STENCIL),
  ),
  ...rows(
    ['1f', '2f', '3f', '4f', 'I4i', 'I4ui'].flatMap((type) => [
      `vertexAttrib${type}`,
      `vertexAttrib${type}v`,
    ]),
    {
      key: ([index]) => `constant ${index}`,
      undo([index], { gl, to }) {
        const value = gl.getVertexAttrib(index, gl.CURRENT_VERTEX_ATTRIB)
        const type = { Int32Array: 'I4i', Uint32Array: 'I4ui' }[classOf(value)] ?? '4f'
        return [to(`vertexAttrib${type}v`, index, value)]
      },
    },
  ),
  ...rows(['bindBuffer'], {
    key: ([target]) => `buffer ${target}`,
    undo: ([target], { gl, to }) => [to('bindBuffer', target, boundBuffer(gl, target))],
  }),
  ...rows(['bindBufferBase', 'bindBufferRange'], {
    key: ([target, index]) => `buffer ${target} ${index}`,
    // Those of transform feedback belong to its object.
    owner: ([target], { gl }) =>
      target === gl.UNIFORM_BUFFER ? null : gl.getParameter(gl.TRANSFORM_FEEDBACK_BINDING),
    undo([target, index], { gl, to }, feedback) {
      const prefix = target === gl.UNIFORM_BUFFER ? 'UNIFORM' : 'TRANSFORM_FEEDBACK'
      const [buffer, start, size] = ['BINDING', 'START', 'SIZE'].map((name) =>
        gl.getIndexedParameter(Reflect.get(gl, `${prefix}_BUFFER_${name}`), index),
      )
      return [
        ...(target === gl.UNIFORM_BUFFER
          ? []
          : [to('bindTransformFeedback', gl.TRANSFORM_FEEDBACK, feedback)]),
        size
          ? to('bindBufferRange', target, index, buffer, start, size)
          : to('bindBufferBase', target, index, buffer),
      ]
    },
  }),
  ...rows(['bindTexture'], {
    key: ([target], gl) => `texture ${target} ${unitOf(gl)}`,
    undo: ([target], { gl, to, workspace }) => [
      to('activeTexture', unitOf(gl)),
      to('bindTexture', target, workspace.context.surfaces.textureAt(target)),
    ],
  }),
  ...rows(['bindSampler'], {
    key: ([unit]) => `sampler ${unit}`,
    undo: ([unit], { gl, again }) => [
      again(
        unit,
        onUnit(gl, unit, () => gl.getParameter(gl.SAMPLER_BINDING)),
      ),
    ],
  }),
  ...rows(['bindFramebuffer'], {
    key: () => 'framebuffers',
    undo: (_, { gl, to, workspace: { drawTarget, readTarget } }) => [
      to('bindFramebuffer', drawTarget, gl.getParameter(gl.FRAMEBUFFER_BINDING)),
      to(
        'bindFramebuffer',
        readTarget,
        gl.getParameter(gl.READ_FRAMEBUFFER_BINDING ?? gl.FRAMEBUFFER_BINDING),
      ),
    ],
  }),
  ...rows(['vertexAttribPointer', 'vertexAttribIPointer'], ATTRIBUTE_POINTER),
  ...rows(
    ['enableVertexAttribArray', 'disableVertexAttribArray'],
    ofVertexArray('enabled', (index, { gl, to }) => {
      const isOn = gl.getVertexAttrib(index, gl.VERTEX_ATTRIB_ARRAY_ENABLED)
      return [to(isOn ? 'enableVertexAttribArray' : 'disableVertexAttribArray', index)]
    }),
  ),
  ...rows(
    ['vertexAttribDivisor', 'vertexAttribDivisorANGLE'],
    ofVertexArray('divisor', (index, { gl, again }) => [
      again(index, gl.getVertexAttrib(index, VERTEX_ATTRIB_ARRAY_DIVISOR)),
    ]),
  ),
  ...rows(['texParameteri', 'texParameterf'], {
    key: ([, name]) => `parameter ${name}`,
    owner: ([target], { workspace }) => workspace.context.surfaces.textureAt(target),
    undo: ([target, name], { gl, to, again }, texture) => [
      to('activeTexture', unitOf(gl)),
      to('bindTexture', target, texture),
      again(target, name, gl.getTexParameter(target, name)),
    ],
  }),
  ...rows(['samplerParameteri', 'samplerParameterf'], {
    key: ([, name]) => `parameter ${name}`,
    owner: ([sampler]) => sampler,
    undo: ([sampler, name], { gl, again }) => [
      again(sampler, name, gl.getSamplerParameter(sampler, name)),
    ],
  }),
  ...rows(['uniformBlockBinding'], {
    key: ([, index]) => `block ${index}`,
    owner: ([program]) => program,
    undo: ([program, index], { gl, again }) => [
      again(
        program,
        index,
        gl.getActiveUniformBlockParameter(program, index, gl.UNIFORM_BLOCK_BINDING),
      ),
    ],
  }),
  ...rows(
    ['framebufferTexture2D', 'framebufferTextureLayer', 'framebufferRenderbuffer'],
    ATTACHMENT,
  ),
  ...rows(
    ['drawBuffers', 'drawBuffersWEBGL'],
    ofFramebuffer(
      () => 'draw buffers',
      (_, { drawTarget }) => drawTarget,
      (_, { gl, again }) => {
        const length = gl.getParameter(gl.FRAMEBUFFER_BINDING)
          ? gl.getParameter(MAX_DRAW_BUFFERS)
          : 1
        return again(Array.from({ length }, (_, index) => gl.getParameter(DRAW_BUFFER0 + index)))
      },
    ),
  ),
  ...rows(
    ['readBuffer'],
    ofFramebuffer(
      () => 'read buffer',
      (_, { readTarget }) => readTarget,
      (_, { gl, again }) => again(gl.getParameter(gl.READ_BUFFER)),
    ),
  ),
])
