// Draws a texture where it can't be copied: onto the canvas, or depth as colours. It draws large
// points, which need no vertex data, and so leave the page's attributes alone in WebGL1 too.

import { CannotReplay } from '../frame.js'
import { type Size } from '../images/raster.js'
import type { GlWorkspace } from './workspace.js'

const MAX_POINT_PIXELS = 256
const FARTHEST = 2 ** 24 - 1

const VERTEX_SHADER = `uniform float pointSize;
void main() {
  gl_Position = vec4(0., 0., 0., 1.);
  gl_PointSize = pointSize;
}`
const FRAGMENT_HEAD = `precision highp float;
uniform highp sampler2D image;
uniform vec2 size;
void main() {
  vec4 texel = texture2D(image, gl_FragCoord.xy / size);`
const FRAGMENT_SHADERS = {
  colour: `${FRAGMENT_HEAD} gl_FragColor = texel; }`,
  depth: `${FRAGMENT_HEAD}
  float whole = floor(clamp(texel.r, 0., 1.) * ${FARTHEST}.);
  gl_FragColor = vec4(mod(floor(whole / vec3(65536., 256., 1.)), 256.) / 255., 1.);
}`,
}

export class TextureDrawer {
  readonly #workspace: GlWorkspace
  readonly #programs = new Map<string, WebGLProgram>()

  constructor(workspace: GlWorkspace) {
    this.#workspace = workspace
  }

  /** Covers what is bound for drawing. Call it inside the workspace's `use`. */
  draw(kind: keyof typeof FRAGMENT_SHADERS, texture: WebGLTexture, size: Size): void {
    const workspace = this.#workspace
    const { gl } = workspace
    for (const test of [
      gl.DEPTH_TEST,
      gl.STENCIL_TEST,
      gl.SAMPLE_COVERAGE,
      gl.SAMPLE_ALPHA_TO_COVERAGE,
    ])
      workspace.disable(test)
    workspace.bindTexture(texture)
    workspace.writePlainColours()
    const unit = gl.getParameter(gl.ACTIVE_TEXTURE) - gl.TEXTURE0
    if (workspace.isWebGL2) {
      workspace.keep(gl.SAMPLER_BINDING, (sampler) => gl.bindSampler(unit, sampler))
      gl.bindSampler(unit, null)
      const empty = gl.createVertexArray()
      workspace.afterwards(() => gl.deleteVertexArray(empty))
      workspace.keep(gl.VERTEX_ARRAY_BINDING, (bound) => gl.bindVertexArray(bound))
      gl.bindVertexArray(empty)
    }
    if (!this.#programs.has(kind)) this.#programs.set(kind, this.#link(FRAGMENT_SHADERS[kind]))
    const program = this.#programs.get(kind)!
    workspace.keep(gl.CURRENT_PROGRAM, (theirs) => gl.useProgram(theirs))
    gl.useProgram(program)
    const largest = gl.getParameter(gl.ALIASED_POINT_SIZE_RANGE)[1] | 0
    const side = Math.min(largest || Infinity, MAX_POINT_PIXELS)
    gl.uniform1i(gl.getUniformLocation(program, 'image'), unit)
    gl.uniform1f(gl.getUniformLocation(program, 'pointSize'), side)
    gl.uniform2f(gl.getUniformLocation(program, 'size'), size.width, size.height)
    workspace.keep(gl.VIEWPORT, (box: Int32Array) => gl.viewport(box[0], box[1], box[2], box[3]))
    for (let bottom = 0; bottom < size.height; bottom += side) {
      for (let left = 0; left < size.width; left += side) {
        gl.viewport(left, bottom, side, side)
        gl.drawArrays(gl.POINTS, 0, 1)
      }
    }
  }

  dispose(): void {
    for (const program of this.#programs.values()) this.#workspace.gl.deleteProgram(program)
  }

  #link(fragment: string): WebGLProgram {
    const { gl } = this.#workspace
    const program = gl.createProgram()
    const sources = [
      [gl.VERTEX_SHADER, VERTEX_SHADER],
      [gl.FRAGMENT_SHADER, fragment],
    ] as const
    for (const [type, source] of sources) {
      const shader = gl.createShader(type)!
      gl.shaderSource(shader, source)
      gl.compileShader(shader)
      gl.attachShader(program, shader)
      gl.deleteShader(shader)
    }
    gl.linkProgram(program)
    return program
  }
}

export function unpackDepths(bytes: ArrayLike<number>): Float32Array {
  const depths = new Float32Array(bytes.length)
  for (let at = 0; at < bytes.length; at += 4) {
    if (bytes[at + 3] === 0) throw new CannotReplay("its depth couldn't be drawn as colours")
    depths[at] = ((bytes[at] << 16) | (bytes[at + 1] << 8) | bytes[at + 2]) / FARTHEST
  }
  return depths
}
